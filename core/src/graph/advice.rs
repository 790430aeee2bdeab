//! What to say about a name that is not known.

/// The end of a message about a name that is not among `known`.
pub fn advice<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    /// More names than this are not listed.
    const LISTED: usize = 60;
    /// More names than this are not searched for the closest.
    const SEARCHED: usize = 1000;
    /// Comparing two names takes time with the product of their lengths.
    const COMPARED_LETTERS: usize = 64;

    let known: Vec<_> = known.into_iter().take(SEARCHED).collect();
    let comparable = |name: &str| name.chars().take(COMPARED_LETTERS).collect::<String>().to_lowercase();
    let wrong = comparable(wrong);
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&wrong, &comparable(name));
    let closest = known.iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = closest.filter(|(likeness, _)| *likeness >= 0.6).map(|(_, name)| format!("did you mean {name:?}?"));
    let list = (1..=LISTED).contains(&known.len()).then(|| format!("choose from: {}", known.join(", ")));
    match (hint, list) {
        (Some(hint), Some(list)) => format!("{hint} Or {list}"),
        (Some(one), None) | (None, Some(one)) => one,
        (None, None) if known.is_empty() => "there are none".to_owned(),
        (None, None) => NO_ADVICE.to_owned(),
    }
}

const NO_ADVICE: &str = "check its spelling";

/// Gives [`advice`] for the first faults of a graph only, so that the time to check one grows in step with their number.
#[derive(Default)]
pub(super) struct Adviser {
    given: std::cell::Cell<usize>,
}

impl Adviser {
    pub fn advise<'a>(&self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
        const MOST: usize = 200;
        let given = self.given.replace(self.given.get() + 1);
        if given < MOST { advice(wrong, known) } else { NO_ADVICE.to_owned() }
    }
}
