//! An engine that can reach nothing but its bridge, and the limits that it runs under.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::{
    AST, ASTNode, Dynamic, Engine, EvalAltResult, Expr, ImmutableString, OptimizationLevel,
    Position, Stmt,
};

use super::Happening;
use super::bridge::Answer;
use super::meter::Meter;
use crate::base::text;

/// In one value, with all that is nested in it.
const MOST_TEXT_BYTES: usize = 256 << 10;
const MOST_ELEMENTS: usize = 20_000;
const MOST_VARIABLES: usize = 1000;
const DEEPEST_CALL: usize = 64;

/// Rhai is built without modules, so it has no way to read a file.
pub fn confined(meter: Arc<Meter>) -> Engine {
    let mut engine = Engine::new();
    follow_lines(&mut engine, meter.clone());
    engine
        .set_max_string_size(MOST_TEXT_BYTES)
        .set_max_array_size(MOST_ELEMENTS)
        .set_max_map_size(MOST_ELEMENTS)
        .set_max_variables(MOST_VARIABLES)
        .set_max_call_levels(DEEPEST_CALL)
        .set_max_expr_depths(DEEPEST_CALL, DEEPEST_CALL)
        .set_strict_variables(true)
        // It would fold away the lines that an error is to name.
        .set_optimization_level(OptimizationLevel::None)
        .disable_symbol("eval")
        // Its arguments are copied and never weighed, so a few steps of it could fill any memory.
        .disable_symbol("curry")
        .on_progress(move |_| meter.step().map(Dynamic::from));
    let no_sleep = || -> Answer<()> { Err("`sleep` would stop the game; use `after`".into()) };
    engine
        .register_fn("sleep", move |_: i64| no_sleep())
        .register_fn("sleep", move |_: f64| no_sleep())
        .register_fn("pad", pad)
        .register_fn("pad", |text: &mut ImmutableString, length: i64, padding: char| {
            pad(text, length, &padding.to_string())
        })
        .register_fn("replace", replace)
        .register_fn("replace", |text: &mut ImmutableString, old: char, new: &str| {
            replace(text, &old.to_string(), new)
        });
    engine
}

fn check_length(bytes: usize) -> Answer<()> {
    let too_long =
        || EvalAltResult::ErrorDataTooLarge("Length of string".to_owned(), Position::NONE);
    if bytes > MOST_TEXT_BYTES { Err(too_long().into()) } else { Ok(()) }
}

/// Rhai's own never ends if the padding is empty, and no limit reaches into it.
fn pad(text: &mut ImmutableString, length: i64, padding: &str) -> Answer<()> {
    let missing = usize::try_from(length).unwrap_or(0).saturating_sub(text.chars().count());
    check_length(missing)?;
    *text = text.chars().chain(padding.chars().cycle().take(missing)).collect::<String>().into();
    Ok(())
}

/// Rhai's own weighs the result only once it is made, and that can take all the memory there is.
fn replace(text: &mut ImmutableString, old: &str, new: &str) -> Answer<()> {
    check_length(text.matches(old).count() * new.len())?;
    if !text.is_empty() {
        *text = text.replace(old, new).into();
    }
    Ok(())
}

/// An error of a limit loses its line as it leaves a function, so the debugger keeps track.
fn follow_lines(engine: &mut Engine, meter: Arc<Meter>) {
    #[expect(deprecated, reason = "it is Rhai's mark for an API that may change")]
    engine.register_debugger(
        |_, debugger| debugger,
        move |_, event, _, _, position| {
            let is_a_step = matches!(event, DebuggerEvent::Start | DebuggerEvent::Step);
            if let Some(line) = position.line().filter(|_| is_a_step) {
                meter.reach_line(line);
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
}

pub fn compile(engine: &Engine, path: &Path) -> Result<AST> {
    engine.compile(text::read(path)?).map_err(|error| {
        anyhow!("{}:{}: {}", path.display(), error.position().line().unwrap_or(1), error.err_type())
    })
}

/// It is not run, so this finds only mistakes of syntax, and variables and events that do not exist.
pub fn check_plugin(path: &Path) -> Result<()> {
    let mut problems = Vec::new();
    compile(&confined(Arc::default()), path)?.walk(&mut |nodes: &[ASTNode]| {
        if let Some(ASTNode::Expr(Expr::FnCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _))) =
            nodes.last()
            && let ("on", [Expr::StringConstant(event, at), _]) =
                (call.name.as_str(), &call.args[..])
            && let Err(error) = Happening::named(event)
        {
            problems.push(format!("{}:{}: {error}", path.display(), at.line().unwrap_or(1)));
        }
        true
    });
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}
