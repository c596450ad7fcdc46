use super::*;
use crate::sim::{WeatherKind, Wind};

#[test]
fn everybody_has_the_server_s_weather_and_so_does_a_newcomer() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT)]);
    game.admin(0, "weather storm;wind 9 45;moon 8");
    game.join(PlayerRole::Guest, PERFECT);
    game.run(3.0);
    let truth = game.server.world.weather;
    for client in &game.clients {
        let weather = client.weather;
        assert_eq!((weather.kind, weather.wind), (WeatherKind::Storm, Wind::new(9.0, 45.0)));
        assert_eq!(weather.moon.phase(), 0.5);
        assert!(weather.ticks.abs_diff(truth.ticks) <= 2);
        assert!(weather.cloud_drift.distance(truth.cloud_drift) < 1.0);
    }
}
