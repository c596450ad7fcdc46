//! Remote entities as they are drawn. In each query, `blend` is how far the frame is from the
//! previous tick to the current one.
//!
//! The vehicle that the local player drives is predicted, and every occupant is drawn in their seat.

use super::Client;
use crate::base::PlayerId;
use crate::net::{EntityState, NetId};
use crate::sim::{
    Actor, ActorId, DroppedItemId, DroppedItemState, PlayerFigure, PoseContext, Vehicle, VehicleId,
};

impl Client {
    pub fn actors(&self, blend: f32) -> impl Iterator<Item = (ActorId, Actor)> {
        self.entities(blend, NetId::is_actor).filter_map(|state| {
            let EntityState::Actor(id, actor) = state else { return None };
            Some((id, actor))
        })
    }

    pub fn remote_players(&self, blend: f32) -> impl Iterator<Item = (PlayerId, PlayerFigure)> {
        self.entities(blend, NetId::is_player).filter_map(move |state| {
            let EntityState::Player(id, figure) = state else { return None };
            Some((id, self.place_in_seat(figure, blend).unwrap_or(figure)))
        })
    }

    pub fn dropped_items(
        &self,
        blend: f32,
    ) -> impl Iterator<Item = (DroppedItemId, DroppedItemState)> {
        self.entities(blend, NetId::is_dropped_item).filter_map(|state| {
            let EntityState::DroppedItem(id, item) = state else { return None };
            Some((id, item))
        })
    }

    pub fn vehicles(&self, blend: f32) -> impl Iterator<Item = (VehicleId, Vehicle)> {
        let driven = self.driven_vehicle(blend);
        let driven_id = driven.map(|(id, _)| id);
        self.interpolated_vehicles(blend, move |id| Some(id) != driven_id).chain(driven)
    }

    pub fn vehicle(&self, id: VehicleId, blend: f32) -> Option<Vehicle> {
        if let Some((driven_id, vehicle)) = self.driven_vehicle(blend)
            && driven_id == id
        {
            return Some(vehicle);
        }
        let (_, vehicle) = self.interpolated_vehicles(blend, |other| other == id).next()?;
        Some(vehicle)
    }

    pub fn pose_context(&self, figure: &PlayerFigure, blend: f32) -> PoseContext<'_> {
        let vehicle = figure.seat.and_then(|seat| self.vehicle(seat.vehicle, blend));
        PoseContext { content: &self.content, space: &self.space, vehicle }
    }

    /// Returns the vehicle in which the local player is a passenger.
    pub(super) fn passenger_vehicle(&self, blend: f32) -> Option<Vehicle> {
        self.vehicle(self.pawn().passenger_ride()?.seat.vehicle, blend)
    }

    /// Returns the server tick at which remote entities are drawn.
    pub(super) fn interpolation_tick(&self, blend: f32) -> f64 {
        self.clock.interpolation_tick(self.tick, blend)
    }

    fn entities(
        &self,
        blend: f32,
        is_wanted: impl Fn(NetId) -> bool,
    ) -> impl Iterator<Item = EntityState> {
        self.interpolation.sample(self.interpolation_tick(blend), self.snapshot_tick, is_wanted)
    }

    fn interpolated_vehicles(
        &self,
        blend: f32,
        is_wanted: impl Fn(VehicleId) -> bool,
    ) -> impl Iterator<Item = (VehicleId, Vehicle)> {
        let is_wanted = move |net_id: NetId| net_id.vehicle().is_some_and(&is_wanted);
        self.entities(blend, is_wanted).filter_map(|state| {
            let EntityState::Vehicle(id, vehicle) = state else { return None };
            Some((id, vehicle))
        })
    }

    fn driven_vehicle(&self, blend: f32) -> Option<(VehicleId, Vehicle)> {
        if !self.pawn().is_driving() {
            return None;
        }
        let ride = self.interpolated_pawn(blend).ride?;
        Some((ride.seat.vehicle, ride.vehicle))
    }

    /// Moves a figure to where its seat is drawn. Returns `None` unless it sits in a known vehicle.
    fn place_in_seat(&self, figure: PlayerFigure, blend: f32) -> Option<PlayerFigure> {
        let seat = figure.seat?;
        let Vehicle { kind, chassis, .. } = self.vehicle(seat.vehicle, blend)?;
        let seat_position = self.content.vehicle(kind)?.seats.get(usize::from(seat.index))?;
        Some(PlayerFigure {
            position: chassis.transform().transform_point3(*seat_position),
            vehicle_rotation: chassis.rotation,
            ..figure
        })
    }
}
