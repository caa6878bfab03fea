//! Agents' proposals for stands and the policy.

use shared::{Proposal, ProposalId, Written};

use super::{environments::Confirmation, prelude::*};
use crate::domain::proposals;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Rejection {
    /// The agent that proposed it is told.
    reason: Option<String>,
}

/// List the proposals that wait, oldest first, each with its before and after.
#[utoipa::path(get, path = "/proposals", responses((status = OK, body = Vec<Proposal>)))]
pub async fn list_proposals(State(app): State<App>) -> Result<Json<Vec<Proposal>>> {
    proposals::pending(&app).await.map(Json)
}

/// Carry out a proposal. For the owner only.
#[utoipa::path(post, path = "/proposals/{id}/accept", params(("id" = i64, Path), Confirmation), responses((status = OK, body = Written<Proposal>)))]
pub async fn accept_proposal(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<ProposalId>,
    Query(query): Query<Confirmation>,
) -> Result<Json<Written<Proposal>>> {
    proposals::accept(&app, caller, id, query.confirm).await.map(Json)
}

/// Turn a proposal down. For the owner only.
#[utoipa::path(post, path = "/proposals/{id}/reject", params(("id" = i64, Path), Rejection), responses((status = OK, body = Written<Proposal>)))]
pub async fn reject_proposal(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<ProposalId>,
    Query(query): Query<Rejection>,
) -> Result<Json<Written<Proposal>>> {
    proposals::reject(&app, caller, id, query.reason).await.map(Json)
}
