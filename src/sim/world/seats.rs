//! Getting in, changing seats and getting out. Who sits where is kept in the pawns alone, so no seat outlasts its sitter.

use glam::Vec3;

use super::{Player, World, change_of_perspective, unknown_player};
use crate::base::{PlayerId, TICKS_PER_SECOND};
use crate::sim::space::BODY_RADIUS;
use crate::sim::{
    CommandButton, GameEvent, PlayerCommand, Ray, RequestRefusal, RideState, Stance, VehicleId,
    VehicleSeat, VehicleSound,
};

/// Metres: from the hull to whoever has got out, and the radius of the way that they need.
const EXIT_CLEARANCE: f32 = BODY_RADIUS + 0.2;
const EXIT_RADIUS: f32 = 0.3;
/// How far under their chest the ground is looked for.
const STEP_DOWN: f32 = 3.5;
/// Use must be held this long to leave an aircraft that is further than that above the ground.
const JUMP_OUT_TICKS: u32 = TICKS_PER_SECOND;

impl World {
    fn riders(&self, id: VehicleId) -> impl Iterator<Item = (PlayerId, u8)> {
        let seats = self.players.iter().filter_map(|(id, it)| Some((*id, it.pawn.ride?.seat)));
        seats.filter(move |(_, it)| it.vehicle == id).map(|(id, it)| (id, it.index))
    }

    pub(super) fn seat_occupant(&self, id: VehicleId, place: u8) -> Option<PlayerId> {
        self.riders(id).find(|it| it.1 == place).map(|it| it.0)
    }

    pub(super) fn passengers(&self, id: VehicleId) -> Vec<PlayerId> {
        self.riders(id).map(|it| it.0).collect()
    }

    /// Into the first free seat from `first` on, going round.
    pub fn board(&mut self, by: PlayerId, id: VehicleId, first: u8) -> Result<(), RequestRefusal> {
        let vehicle = *self.vehicle(id).ok_or(RequestRefusal::OutOfReach)?;
        let content = self.content.clone();
        let def = content
            .vehicle(vehicle.kind)
            .filter(|_| !vehicle.is_wreck())
            .ok_or(RequestRefusal::Wrecked)?;
        let mut places =
            (0..def.seats.len() as u8).cycle().skip(first.into()).take(def.seats.len());
        let place = places
            .find(|it| self.seat_occupant(id, *it).is_none())
            .ok_or(RequestRefusal::NoFreeSeat)?;
        let Player { pawn, interventions, .. } =
            self.players.get_mut(&by).ok_or_else(|| unknown_player(by))?;
        let before = *pawn;
        let mut ride = RideState::new(VehicleSeat { vehicle: id, index: place }, vehicle, def);
        // Or changing seats would cool the turret.
        (ride.heat, ride.is_overheated) =
            before.ride.map_or((0.0, false), |it| (it.heat, it.is_overheated));
        pawn.sit(ride, &content, &self.rules);
        *interventions += 1;
        self.events.extend(change_of_perspective(&before, pawn));
        self.events.push(GameEvent::VehicleSounded {
            by,
            at: pawn.motion.position,
            what: VehicleSound::Door,
        });
        if before.ride.is_none() && !before.motion.on_ground() {
            self.end_fall(by, vehicle.chassis.velocity.y - before.motion.velocity.y);
        }
        Ok(())
    }

    /// For somebody who is seated.
    pub(super) fn run_seat_command(
        &mut self,
        by: PlayerId,
        ride: RideState,
        command: &PlayerCommand,
    ) {
        let at = ride.vehicle.chassis.position;
        let is_a_car = self.content.vehicle(ride.vehicle.kind).is_some_and(|it| !it.engine.flies());
        if command.pressed.has(CommandButton::Fire) && ride.is_driving() && is_a_car {
            self.events.push(GameEvent::VehicleSounded { by, at, what: VehicleSound::Horn });
            self.make_noise(PlayerId::NOBODY, at, 80.0);
        }
        let done = if self.wants_to_exit(by, ride, command) {
            self.find_exit(ride)
                .map(|feet| self.exit_vehicle(by, feet, ride))
                .ok_or(RequestRefusal::NoWayOut)
        } else if command.pressed.has(CommandButton::Reload) {
            self.board(by, ride.seat.vehicle, ride.seat.index + 1)
        } else {
            Ok(())
        };
        self.events.extend(done.err().map(|why| GameEvent::Refused { by, why }));
    }

    /// A tap is enough on the ground. In the air it only brings a hint to hold.
    fn wants_to_exit(&mut self, by: PlayerId, ride: RideState, command: &PlayerCommand) -> bool {
        let is_pressed = command.pressed.has(CommandButton::Use);
        let needs_a_hold = is_pressed && self.is_airborne(ride);
        let Some(Player { leaving_ticks, .. }) = self.players.get_mut(&by) else { return false };
        if is_pressed {
            *leaving_ticks = needs_a_hold.then_some(0);
            self.events.extend(
                needs_a_hold.then_some(GameEvent::Refused { by, why: RequestRefusal::Airborne }),
            );
            return !needs_a_hold;
        }
        *leaving_ticks =
            leaving_ticks.filter(|_| command.held.has(CommandButton::Use)).map(|it| it + 1);
        leaving_ticks.take_if(|ticks| *ticks >= JUMP_OUT_TICKS).is_some()
    }

    /// Whether whoever stepped out of this aircraft would fall. Beside a roof's edge, they might.
    fn is_airborne(&self, ride: RideState) -> bool {
        let flies = self.content.vehicle(ride.vehicle.kind).is_some_and(|it| it.engine.flies());
        let would_fall = |feet: Vec3| {
            let down = Ray { origin: feet + Vec3::Y, direction: Vec3::NEG_Y };
            self.space.cast_ray(down, STEP_DOWN).is_none()
                && self.space.water_depth(down.origin + down.direction * STEP_DOWN) == 0.0
        };
        flies && self.find_exit(ride).is_some_and(would_fall)
    }

    /// A free spot with a clear way to it: by their own door if possible, and else across, behind or ahead.
    fn find_exit(&self, ride: RideState) -> Option<Vec3> {
        let def = self.content.vehicle(ride.vehicle.kind)?;
        let seat = *def.seats.get(usize::from(ride.seat.index))?;
        let place = ride.vehicle.chassis.transform();
        let body = def.hull[0].expanded(EXIT_CLEARANCE);
        let side = if seat.x > 0.0 { 1.0 } else { -1.0 };
        let chest = seat + Vec3::Y * Stance::Sit.camera_height();
        let height = Stance::Stand.capsule_height();
        let sides = [0.0, -1.2, 1.2].into_iter().flat_map(|along| {
            [side, -side].map(|it| chest.with_x(it * body.max.x) + Vec3::Z * along)
        });
        let from = place.transform_point3(chest);
        sides.chain([chest.with_z(body.max.z), chest.with_z(body.min.z)]).find_map(|spot| {
            let to = place.transform_point3(spot);
            let (direction, distance) = (to - from).normalize_and_length();
            self.space
                .sweep_ball(EXIT_RADIUS, Ray { origin: from, direction }, distance)
                .is_none()
                .then_some(())?;
            let ground = self.space.cast_ray(Ray { origin: to, direction: Vec3::NEG_Y }, STEP_DOWN);
            let feet = ground.map_or(to - Vec3::Y, |it| it.point);
            let mut places = [0.02, 0.3].map(|rise| feet + Vec3::Y * rise).into_iter();
            places
                .find(|it| self.space.clamp_to_map(*it) == *it && self.space.body_fits(*it, height))
        })
    }

    /// They go on falling as fast as the vehicle did.
    fn exit_vehicle(&mut self, by: PlayerId, feet: Vec3, ride: RideState) {
        self.stand_at(by, feet);
        if let Some(player) = self.players.get_mut(&by) {
            player.pawn.motion.fall_at(-ride.vehicle.chassis.velocity.y);
        }
    }

    pub(super) fn stand_at(&mut self, by: PlayerId, feet: Vec3) {
        let Some(Player { pawn, interventions, leaving_ticks, .. }) = self.players.get_mut(&by)
        else {
            return;
        };
        let before = *pawn;
        *leaving_ticks = None;
        pawn.stand_up(feet, &self.space, &self.rules);
        *interventions += 1;
        self.events.extend(change_of_perspective(&before, pawn));
        self.events.extend(before.ride.map(|_| GameEvent::VehicleSounded {
            by,
            at: before.motion.position,
            what: VehicleSound::Door,
        }));
    }

    /// Out of any seat. With no way out, a body stays where it sat.
    pub(super) fn eject(&mut self, by: PlayerId) {
        if let Some((ride, at)) =
            self.players.get(&by).and_then(|it| Some((it.pawn.ride?, it.pawn.motion.position)))
        {
            self.stand_at(by, self.find_exit(ride).unwrap_or(at));
        }
    }

    /// For somebody who left while sitting `at` some place: into that seat, if it is still there.
    pub(super) fn reseat(&mut self, by: PlayerId, at: Vec3) -> Result<(), RequestRefusal> {
        const METRES: f32 = 3.0;
        let seats = self.vehicles.all.iter().flat_map(|(id, it)| {
            let seats =
                self.content.vehicle(it.vehicle.kind).into_iter().flat_map(|def| &def.seats);
            (0..).zip(seats).map(|(place, seat)| {
                (it.vehicle.chassis.transform().transform_point3(*seat).distance(at), *id, place)
            })
        });
        let nearest = seats.filter(|it| it.0 < METRES).min_by(|a, b| a.0.total_cmp(&b.0));
        let (_, id, place) = nearest.ok_or(RequestRefusal::OutOfReach)?;
        self.board(by, id, place)
    }
}
