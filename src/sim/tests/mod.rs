mod gear;
mod gunplay;
mod movement;
mod range;
