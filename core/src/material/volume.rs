//! What fills an object.

use super::optics::luminance;
use super::{Map, Principled};
use crate::kernels::Real;
use crate::program::{Float, Vector};

/// How much red, green and blue are turned aside or swallowed in one unit of length.
#[derive(Clone, Copy)]
pub struct Volume<'p> {
    pub scattering: Vector<'p>,
    pub absorption: Vector<'p>,
}

impl<'p> Volume<'p> {
    /// How fast the channel that fades fastest does so.
    pub fn density(self) -> Float<'p> {
        (self.scattering + self.absorption).greatest()
    }

    /// Glass with this inside it: tinted by what it absorbs, and milky by what it scatters.
    pub fn filling(self, glass: Principled<'p>) -> Principled<'p> {
        let tinted = glass.with(Map::Absorption, self.absorption);
        if self.scattering.constant() == Some([0.0; 3]) {
            return tinted;
        }
        let transmission = glass.number(Map::Transmission);
        // Light that is scattered deep inside mostly goes on, so only half the way counts.
        let clear = (luminance(self.scattering) * glass.number(Map::Thickness) * -0.5).exp();
        let milky = transmission * clear.one_minus();
        let albedo = self.scattering.zip(self.absorption, |turned, lost| (turned + 1e-6) / (turned + lost + 1e-6));
        let color = glass.get(Map::BaseColor);
        (tinted.with(Map::BaseColor, color.lerp(color * albedo, milky)))
            .with(Map::Transmission, transmission - milky)
            .with(Map::Subsurface, milky.max(glass.number(Map::Subsurface)))
            .with(Map::SubsurfaceRadius, self.scattering.map(|turned| turned.lift(1.0) / turned.max(1.0)))
    }
}
