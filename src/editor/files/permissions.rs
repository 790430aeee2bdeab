//! The user's say on which files a graph may use outside its own folder.

use std::collections::HashSet;
use std::path::Path;

use eframe::egui;
use indexmap::IndexSet;
use noiseloom_core::files::{Grant, RememberedGrants, Use};
use noiseloom_core::graph::Graph;

use crate::editor::dialog::question;
use crate::editor::session::{Session, Snapshot};

pub struct Permissions {
    remembered: Option<RememberedGrants>,
    /// The graph whose paths were last looked through.
    examined: Option<Snapshot>,
    /// What the open question is about.
    wanted: IndexSet<Grant>,
    /// Previews read again after every edit, so a refusal to let them stands until another document is opened.
    refused_reads: HashSet<Grant>,
}

impl Permissions {
    pub fn new(remembered: Option<RememberedGrants>) -> Self {
        Self { remembered, examined: None, wanted: IndexSet::new(), refused_reads: HashSet::new() }
    }

    pub fn is_asking(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// For a new document.
    pub fn forget_questions(&mut self) {
        *self = Self::new(self.remembered.take());
    }

    /// Gives a graph that has just been read what it was allowed before.
    pub fn recall(&self, graph: &mut Graph) {
        if let (Some(remembered), Some(file)) = (&self.remembered, &graph.origin.file) {
            remembered.of_graph(file).into_iter().for_each(|grant| graph.origin.access.grant(grant));
        }
    }

    /// Records that the user chose or allowed a place.
    pub fn grant(&self, session: &mut Session, grant: &Grant) {
        session.amend_history(|graph| graph.origin.access.grant(grant.clone()));
        self.remember(session);
    }

    /// Keeps what the document may use for later runs and for the command line. That waits until it has a file.
    pub fn remember(&self, session: &mut Session) {
        let graph = session.graph().clone();
        if let (Some(remembered), Some(file)) = (&self.remembered, &graph.origin.file)
            && let Err(error) = remembered.add(file, graph.origin.access.grants())
        {
            session.complain(format!("Cannot remember what the graph may use: {error}"));
        }
    }

    /// Looks for files that the graph names and may not read.
    pub fn examine(&mut self, session: &Session) {
        if self.examined.replace(session.snapshot()) != Some(session.snapshot()) {
            session.graph().named_files().for_each(|file| self.need(session.graph(), file, Use::Read));
        }
    }

    /// Has the question cover this use of a file, unless it is allowed already or has been refused.
    pub fn need(&mut self, graph: &Graph, file: &Path, usage: Use) {
        let remedy = graph.origin.access.check(file, usage).err().map(|denied| denied.remedy());
        self.wanted.extend(remedy.filter(|remedy| !self.refused_reads.contains(remedy)));
    }

    /// Shows the question, if there is one.
    pub fn ask(&mut self, context: &egui::Context, session: &mut Session) {
        /// More would not fit, so they are asked about next.
        const MOST_FOLDERS: usize = 8;

        if self.wanted.is_empty() {
            return;
        }
        let count = self.wanted.len().min(MOST_FOLDERS);
        let describe = |Grant { path, usage }: &Grant| {
            format!("{} files in {}", if *usage == Use::Read { "Read" } else { "Write" }, path.display())
        };
        let lines: Vec<_> = self.wanted.iter().take(count).map(describe).collect();
        let text = format!(
            "This graph asks to use files outside its own folder.\n\n{}\n\nAllow it only if you trust the graph. \
             If you do, that holds for all the graphs in its folder, on the command line too.",
            lines.join("\n")
        );
        let answers = ["Allow", "Don't Allow"];
        let Some(answer) = question(context, "Allow Access?", &text, &answers, Some(1)) else { return };
        for grant in self.wanted.drain(..count).collect::<Vec<_>>() {
            if answer == 0 {
                self.grant(session, &grant);
            } else if grant.usage == Use::Read {
                self.refused_reads.insert(grant);
            }
        }
    }
}
