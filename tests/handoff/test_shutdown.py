import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import httpx
from handoff.people import Customer

from stack import NO_VOICE, answers, eventually, free_port


def test_a_desk_that_is_stopped_answers_its_long_polls_first(tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "uvicorn", "--factory", "rasa_attune.desk.app:create_app"]
    # A poll that was still open after this would get a 500.
    command += ["--port", str(port), "--ws", "none", "--timeout-graceful-shutdown", "20"]
    environment = os.environ | NO_VOICE | {"ATTUNE_RASA_URL": f"http://127.0.0.1:{free_port()}"}
    desk = subprocess.Popen(command, cwd=tmp_path, env=environment)
    try:
        eventually(lambda: answers(f"{url}/readyz"), 120)
        customer = Customer(httpx.Client(base_url=url, timeout=60, trust_env=False))
        before = customer.view()
        with ThreadPoolExecutor() as pool:
            poll = pool.submit(customer.view, version=before["version"], wait=30)
            assert not wait([poll], 1).done
            desk.terminate()
            assert poll.result() == before
        desk.wait(60)
    finally:
        desk.kill()
