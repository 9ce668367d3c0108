"""What load balancers and monitoring call."""

import sqlalchemy as sa
from fastapi import APIRouter, Depends, Response
from prometheus_client import CONTENT_TYPE_LATEST

from ..escalation.schema import chats
from ..escalation.store import Transaction
from . import metrics
from .web import Json, TheDesk, may_scrape

router = APIRouter(tags=["health"])


@router.get("/livez")
async def live() -> Json:
    """The desk's process is answering."""
    return Json({"status": "ok"})


@router.get("/readyz")
async def ready(desk: TheDesk) -> Json:
    """This desk can accept messages, which it keeps while Rasa is down."""
    await desk.store.read(Transaction.one, sa.select(chats.c.id).limit(1))
    return Json({"status": "ok"})


@router.get("/healthz")
async def healthy(desk: TheDesk) -> Json:
    """A turn can be served: the database answers, and so does a Rasa with a model."""
    await ready(desk)
    await desk.rasa.check()
    return Json({"status": "ok"})


@router.get("/metrics", dependencies=[Depends(may_scrape)])
async def read_metrics(desk: TheDesk) -> Response:
    """Prometheus metrics of the whole installation. Every desk gives the same."""
    rasa_up = (await desk.rasa.faults()).count(None)
    text = await desk.store.read(metrics.exposition, rasa_up)
    return Response(text, media_type=CONTENT_TYPE_LATEST)
