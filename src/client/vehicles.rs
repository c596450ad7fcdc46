//! Vehicles as they are drawn. The one that is driven is predicted, and all who sit are drawn with what they sit in.

use super::Client;
use crate::net::{Sighting, Tag};
use crate::sim::{Figure, Vehicle, VehicleId};

impl Client {
    fn told_vehicles(
        &self,
        blend: f32,
        wanted: impl Fn(VehicleId) -> bool,
    ) -> impl Iterator<Item = (VehicleId, Vehicle)> {
        let is_wanted = move |tag: Tag| tag.vehicle().is_some_and(&wanted);
        let shown = self.timeline.at(self.shown_tick(blend), self.newest, is_wanted);
        shown
            .filter_map(|it| if let Sighting::Vehicle(id, it) = it { Some((id, it)) } else { None })
    }

    fn driven(&self, blend: f32) -> Option<(VehicleId, Vehicle)> {
        let ride = self.pawn().is_driving().then(|| self.stride(blend).ride)??;
        Some((ride.seat.vehicle, ride.vehicle))
    }

    pub fn vehicles(&self, blend: f32) -> impl Iterator<Item = (VehicleId, Vehicle)> {
        let driven = self.driven(blend);
        self.told_vehicles(blend, move |id| driven.is_none_or(|it| it.0 != id)).chain(driven)
    }

    pub fn vehicle(&self, id: VehicleId, blend: f32) -> Option<Vehicle> {
        let found = self.driven(blend).filter(|it| it.0 == id);
        Some(found.or_else(|| self.told_vehicles(blend, |it| it == id).next())?.1)
    }

    /// What somebody else drives this player in.
    pub(super) fn carrier(&self, blend: f32) -> Option<Vehicle> {
        self.vehicle(self.pawn().passage()?.seat.vehicle, blend)
    }

    pub(super) fn seated(&self, figure: Figure, blend: f32) -> Figure {
        let placed = figure.seat.and_then(|seat| {
            let Vehicle { kind, chassis, .. } = self.vehicle(seat.vehicle, blend)?;
            let floor = self.content.vehicle(kind)?.seats.get(usize::from(seat.place))?;
            Some(Figure {
                position: chassis.place().transform_point3(*floor),
                frame: chassis.rotation,
                ..figure
            })
        });
        placed.unwrap_or(figure)
    }
}
