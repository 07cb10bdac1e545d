//! The retail cart's own tool. Try `--help`.

#[allow(dead_code, reason = "the tool needs the table, and none of the shop's queries")]
#[path = "../retail_cart/model.rs"]
mod model;

fn main() -> std::process::ExitCode {
    dynamo_model::cli::main::<model::Retail>()
}
