"""The HTTP routes of one replica."""

import asyncio
from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

import sqator
from sqator.scoring.scorer import Scorer
from sqator.serving import schema
from sqator.serving.access import check_access
from sqator.serving.batcher import Batcher
from sqator.serving.bodies import encode_results, parse_pairs, read_body
from sqator.serving.limits import as_response, overloaded, unavailable
from sqator.serving.metrics import Metrics
from sqator.serving.pages import add_pages


class Api:
    def __init__(
        self,
        scorer: Scorer,
        batcher: Batcher,
        metrics: Metrics,
        scrape: Callable[[], Awaitable[bytes]],
        key: bytes | None,
    ) -> None:
        self._scorer = scorer
        self._batcher = batcher
        self._metrics = metrics
        self._scrape = scrape
        self._key = key

    async def score(self, request: Request) -> Response:
        with self._metrics.seconds.time():
            try:
                response = Response(await self._score(request), media_type="application/json")
            except HTTPException as refusal:
                response = as_response(refusal)
        self._metrics.requests.labels(response.status_code).inc()
        return response

    async def _score(self, request: Request) -> bytes:
        check_access(request.headers, self._key)
        try:
            rows = parse_pairs(await read_body(request))
            return encode_results(await self._batcher.score(rows))
        except asyncio.QueueFull:
            raise overloaded() from None
        except ClientDisconnect:
            raise HTTPException(499, "The client has gone.") from None

    async def model(self, request: Request) -> schema.ModelInfo:
        check_access(request.headers, self._key)
        settings = self._scorer.manifest.settings
        return schema.ModelInfo(
            name=self._scorer.name,
            method=settings.method,
            threshold=self._scorer.threshold,
            major_only=settings.major_only,
            version=sqator.__version__,
        )

    async def metrics(self, request: Request) -> Response:
        check_access(request.headers, self._key)
        try:
            return Response(await self._scrape(), media_type="text/plain; version=0.0.4")
        except TimeoutError:
            raise unavailable() from None

    async def health(self) -> schema.Health:
        return schema.Health()


def make_app(api: Api) -> FastAPI:
    # FastAPI's own pages load scripts from the internet.
    app = FastAPI(
        title="Sqator",
        summary=sqator.__doc__,
        version=sqator.__version__,
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.post(
        "/v1/score",
        summary="Score drafts against their final reports",
        description=schema.SCORE_DESCRIPTION,
        response_model=schema.Results,
        responses=schema.errors(401, 403, 413, 422, 429, 503),
        openapi_extra=schema.KEYED | {"requestBody": schema.SCORE_BODY},
    )(api.score)
    app.get(
        "/v1/model",
        summary="The model and the limits",
        responses=schema.errors(401, 403, 503),
        openapi_extra=schema.KEYED,
    )(api.model)
    app.get(
        "/metrics",
        summary="Prometheus metrics of every replica",
        response_class=Response,
        responses={200: schema.TEXT, **schema.errors(401, 403, 503)},
        openapi_extra=schema.KEYED,
    )(api.metrics)
    app.get("/healthz", summary="200 once the model is ready", responses=schema.errors(503))(
        api.health
    )
    add_pages(app)
    # FastAPI keeps the description that it makes here.
    app.openapi()["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    return app
