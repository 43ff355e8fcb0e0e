mod examples;
mod helpers;
mod labs;
mod rules;
