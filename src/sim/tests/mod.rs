mod gear;
mod gunplay;
mod island;
mod movement;
mod range;
