//! Hands each request to a thread, and sees that it gets one response, whatever happens there.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use gen_lsp_types::{self as lsp, Request as _};
use lsp_server::{ErrorCode, Request, RequestId};
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{
    answers::{Asked, Refusal},
    client,
    workspace::Workspace,
};
use crate::failure::Failure;

/// As much as a program's main thread has.
pub const STACK_BYTES: usize = 8 << 20;

pub const FAULT: &str =
    "harm could not finish with this file. That is a fault in harm: please report it";

/// Most of the time one would do. The others keep a slow request from delaying the rest.
const THREADS: usize = 4;

pub struct Requests {
    pool: ThreadPool,
    /// Odds have one thread to themselves, which leaves a core for everything else.
    odds_pool: ThreadPool,
    /// For each request that may still be under way, whether the editor has given it up.
    cancelled: HashMap<RequestId, Weak<AtomicBool>>,
}

impl Requests {
    pub fn new() -> Result<Self, Failure> {
        let pool = |threads| {
            let built = ThreadPoolBuilder::new()
                .num_threads(threads)
                .stack_size(STACK_BYTES)
                .build();
            built.map_err(|error| Failure::Unplaced(format!("cannot start a thread: {error}")))
        };
        Ok(Self {
            pool: pool(THREADS)?,
            odds_pool: pool(1)?,
            cancelled: HashMap::new(),
        })
    }

    pub fn take(&mut self, request: Request, workspace: &Arc<Workspace>) {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        self.cancelled.retain(|_, flag| flag.strong_count() > 0);
        self.cancelled
            .insert(request.id.clone(), Arc::downgrade(&is_cancelled));

        let is_for_odds = request.method == lsp::InlayHintRequest::METHOD.as_str();
        let pool = if is_for_odds {
            &self.odds_pool
        } else {
            &self.pool
        };
        let workspace = workspace.clone();
        pool.spawn_fifo(move || {
            let answered = catch_unwind(AssertUnwindSafe(|| {
                answer(&request, &workspace, is_cancelled)
            }));
            match answered {
                Ok(Ok(result)) => client::respond(request.id, result),
                Ok(Err(Refusal(code, why))) => client::refuse(request.id, code, &why),
                Err(_) => client::refuse(request.id, ErrorCode::InternalError, FAULT),
            }
        });
    }

    pub fn cancel(&self, id: &Json) {
        if let Ok(id) = serde_json::from_value::<RequestId>(id.clone())
            && let Some(flag) = self.cancelled.get(&id).and_then(Weak::upgrade)
        {
            flag.store(true, Relaxed);
        }
    }
}

type Handler = fn(&Asked<'_>, &Json) -> Result<Json, Refusal>;

fn handler_of(method: &str) -> Option<Handler> {
    Some(match method.strip_prefix("textDocument/")? {
        "completion" => |asked, params| reply(asked.completions(read(params)?)),
        "hover" => |asked, params| reply(asked.hover(read(params)?)),
        "definition" => |asked, params| reply(asked.definitions(read(params)?)),
        "references" => |asked, params| reply(asked.references(read(params)?)),
        "prepareRename" => |asked, params| reply(asked.renamable(read(params)?)?),
        "rename" => |asked, params| reply(asked.rename(read(params)?)?),
        "codeAction" => |asked, params| reply(asked.fixes(read(params)?)),
        "documentSymbol" => |asked, _| reply(asked.outline()),
        "semanticTokens/full" => |asked, _| reply(asked.colours()),
        "inlayHint" => |asked, params| reply(asked.odds(read(params)?)?),
        _ => return None,
    })
}

fn answer(
    request: &Request,
    workspace: &Workspace,
    is_cancelled: Arc<AtomicBool>,
) -> Result<Json, Refusal> {
    let Some(handler) = handler_of(&request.method) else {
        return Err(Refusal(
            ErrorCode::MethodNotFound,
            format!("harm does not answer `{}`", request.method),
        ));
    };
    if is_cancelled.load(Relaxed) {
        return Err(Refusal::cancelled());
    }
    let Some(file) = workspace.file(&read(&request.params["textDocument"]["uri"])?) else {
        return Ok(Json::Null);
    };
    let document = file.document(workspace);
    handler(
        &Asked {
            workspace,
            file,
            document,
            is_cancelled,
        },
        &request.params,
    )
}

fn read<T: DeserializeOwned>(params: &Json) -> Result<T, Refusal> {
    T::deserialize(params).map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))
}

fn reply(result: impl serde::Serialize) -> Result<Json, Refusal> {
    serde_json::to_value(result)
        .map_err(|error| Refusal(ErrorCode::InternalError, error.to_string()))
}
