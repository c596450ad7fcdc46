//! Vehicles as they are drawn. The one that is driven is predicted, and all who sit are drawn with what they sit in.

use super::Client;
use crate::net::{EntityState, NetId};
use crate::sim::{PlayerFigure, Vehicle, VehicleId};

impl Client {
    fn interpolated_vehicles(
        &self,
        blend: f32,
        wanted: impl Fn(VehicleId) -> bool,
    ) -> impl Iterator<Item = (VehicleId, Vehicle)> {
        let is_wanted = move |tag: NetId| tag.vehicle().is_some_and(&wanted);
        let shown = self.interpolation.sample(
            self.interpolation_tick(blend),
            self.snapshot_tick,
            is_wanted,
        );
        shown.filter_map(
            |it| if let EntityState::Vehicle(id, it) = it { Some((id, it)) } else { None },
        )
    }

    fn driven_vehicle(&self, blend: f32) -> Option<(VehicleId, Vehicle)> {
        let ride = self.pawn().is_driving().then(|| self.interpolated_pawn(blend).ride)??;
        Some((ride.seat.vehicle, ride.vehicle))
    }

    pub fn vehicles(&self, blend: f32) -> impl Iterator<Item = (VehicleId, Vehicle)> {
        let driven = self.driven_vehicle(blend);
        self.interpolated_vehicles(blend, move |id| driven.is_none_or(|it| it.0 != id))
            .chain(driven)
    }

    pub fn vehicle(&self, id: VehicleId, blend: f32) -> Option<Vehicle> {
        let found = self.driven_vehicle(blend).filter(|it| it.0 == id);
        Some(found.or_else(|| self.interpolated_vehicles(blend, |it| it == id).next())?.1)
    }

    /// What somebody else drives this player in.
    pub(super) fn passenger_vehicle(&self, blend: f32) -> Option<Vehicle> {
        self.vehicle(self.pawn().passenger_ride()?.seat.vehicle, blend)
    }

    pub(super) fn place_in_seat(&self, figure: PlayerFigure, blend: f32) -> PlayerFigure {
        let placed = figure.seat.and_then(|seat| {
            let Vehicle { kind, chassis, .. } = self.vehicle(seat.vehicle, blend)?;
            let floor = self.content.vehicle(kind)?.seats.get(usize::from(seat.index))?;
            Some(PlayerFigure {
                position: chassis.transform().transform_point3(*floor),
                vehicle_rotation: chassis.rotation,
                ..figure
            })
        });
        placed.unwrap_or(figure)
    }
}
