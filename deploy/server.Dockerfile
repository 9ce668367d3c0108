# The action server and the desk, on current libraries and without Rasa.
# The context is the bot, and `attune` is Attune's source.
FROM python:3.13-slim AS server
RUN pip install --no-cache-dir uv
RUN --mount=type=bind,from=attune,target=/attune,rw \
    uv pip install --system --no-cache --exclude-newer 2027-01-01 "/attune[models,server]"

RUN useradd --create-home --uid 1000 attune && install -d -o attune -m 700 /bot /state
USER attune
WORKDIR /bot
ENV ATTUNE_STATE_DIR=/state
COPY --chown=attune . .
# Builds the generator now, so that a container starts quickly and needs no network.
RUN python -m rasa_attune.launch.prepare

FROM server AS actions
HEALTHCHECK --interval=10s --start-period=1m CMD ["python", "-c", \
    "import urllib.request as u; u.urlopen('http://127.0.0.1:5055/health')"]
CMD ["python", "-m", "rasa_sdk", "--actions", "actions", "--port", "5055"]

FROM server AS desk
# With VOICE=true it hears voice notes, and carries Whisper so that it needs no network.
ARG VOICE=false
USER root
RUN --mount=type=bind,from=attune,target=/attune,rw \
    [ "$VOICE" != true ] || \
    uv pip install --system --no-cache --exclude-newer 2027-01-01 "/attune[server,voice]"
USER attune
RUN [ "$VOICE" != true ] || python -m rasa_attune.launch.prepare voice
HEALTHCHECK --interval=10s --start-period=1m CMD ["python", "-c", \
    "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz')"]
CMD ["uvicorn", "--factory", "rasa_attune.desk.app:create_app", "--host", "0.0.0.0", \
    "--port", "8000", "--ws", "none", "--no-access-log"]
