//! The sandbox: a Rhai engine that can reach nothing but its bridge, and the limits that it runs under.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::{
    AST, ASTNode, Dynamic, Engine, EvalAltResult, Expr, ImmutableString, OptimizationLevel,
    Position, Stmt,
};

use super::PluginEvent;
use super::bridge::PluginResult;
use super::meter::PluginMeter;
use crate::base::text;

/// These two limit one value, with all that is nested in it.
const MAX_TEXT_BYTES: usize = 256 << 10;
const MAX_ELEMENTS: usize = 20_000;
const MAX_VARIABLES: usize = 1000;
const MAX_CALL_DEPTH: usize = 64;

/// Rhai is built without modules, so it has no way to read a file.
pub fn sandboxed(meter: Arc<PluginMeter>) -> Engine {
    let mut engine = Engine::new();
    track_lines(&mut engine, meter.clone());
    engine
        .set_max_string_size(MAX_TEXT_BYTES)
        .set_max_array_size(MAX_ELEMENTS)
        .set_max_map_size(MAX_ELEMENTS)
        .set_max_variables(MAX_VARIABLES)
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_CALL_DEPTH, MAX_CALL_DEPTH)
        .set_strict_variables(true)
        // The optimiser would fold away the lines that an error is to name.
        .set_optimization_level(OptimizationLevel::None)
        .disable_symbol("eval")
        // `curry` copies its arguments unmeasured, so a few steps of it could fill any memory.
        .disable_symbol("curry")
        .on_progress(move |_| meter.step().map(Dynamic::from));
    let no_sleep =
        || -> PluginResult<()> { Err("`sleep` would stop the game; use `after`".into()) };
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

fn check_length(bytes: usize) -> PluginResult<()> {
    let too_long =
        || EvalAltResult::ErrorDataTooLarge("Length of string".to_owned(), Position::NONE);
    if bytes > MAX_TEXT_BYTES { Err(too_long().into()) } else { Ok(()) }
}

/// Replaces Rhai's `pad`, which never ends if the padding is empty, and which no limit can stop.
fn pad(text: &mut ImmutableString, length: i64, padding: &str) -> PluginResult<()> {
    let missing = usize::try_from(length).unwrap_or(0).saturating_sub(text.chars().count());
    check_length(missing)?;
    *text = text.chars().chain(padding.chars().cycle().take(missing)).collect::<String>().into();
    Ok(())
}

/// Replaces Rhai's `replace`, which measures its result only once that has taken the memory.
fn replace(text: &mut ImmutableString, old: &str, new: &str) -> PluginResult<()> {
    check_length(text.matches(old).count() * new.len())?;
    if !text.is_empty() {
        *text = text.replace(old, new).into();
    }
    Ok(())
}

/// A limit's error loses its line as it leaves a function, so the debugger keeps track of lines.
fn track_lines(engine: &mut Engine, meter: Arc<PluginMeter>) {
    #[expect(deprecated, reason = "it is Rhai's mark for an API that may change")]
    engine.register_debugger(
        |_, debugger| debugger,
        move |_, event, _, _, position| {
            if matches!(event, DebuggerEvent::Start | DebuggerEvent::Step)
                && let Some(line) = position.line()
            {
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

/// Checks a script without running it, for syntax errors and for unknown variables and events.
pub fn check_plugin(path: &Path) -> Result<()> {
    let mut problems = Vec::new();
    compile(&sandboxed(Arc::default()), path)?.walk(&mut |nodes: &[ASTNode]| {
        if let Some(ASTNode::Expr(Expr::FnCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _))) =
            nodes.last()
            && let ("on", [Expr::StringConstant(event, at), _]) =
                (call.name.as_str(), &call.args[..])
            && let Err(error) = PluginEvent::parse_name(event)
        {
            problems.push(format!("{}:{}: {error}", path.display(), at.line().unwrap_or(1)));
        }
        true
    });
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}
