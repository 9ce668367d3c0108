# Rasa with the bot's trained model. The context is the bot, and `attune` is Attune's source.
FROM python:3.10-slim
RUN pip install --no-cache-dir uv
RUN --mount=type=bind,from=attune,target=/attune,rw \
    uv pip install --system --no-cache --exclude-newer 2027-01-01 "/attune[rasa]"

RUN useradd --create-home --uid 1000 attune && install -d -o attune -m 700 /bot /state
USER attune
WORKDIR /bot
ENV RASA_TELEMETRY_ENABLED=false TF_CPP_MIN_LOG_LEVEL=3 ATTUNE_STATE_DIR=/state
COPY --chown=attune . .
COPY --chown=attune deploy/endpoints.yml endpoints.yml
# The archive carries its encoders, so nothing that was downloaded needs to stay.
RUN ACTIONS_URL=unused rasa train --domain "$(ls -d domain*)" && rm -rf .rasa ~/.cache

HEALTHCHECK --interval=10s --start-period=3m CMD ["python", "-c", \
    "import urllib.request as u; u.urlopen('http://127.0.0.1:5005/webhooks/attune/health')"]
# With no --enable-api, only the channels in credentials.yml answer.
CMD ["rasa", "run", "--port", "5005"]
