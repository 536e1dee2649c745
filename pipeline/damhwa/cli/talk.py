"""listen and serve."""

import json
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from damhwa.asr.registry import AUTO
from damhwa.cli import options
from damhwa.cli.options import printable
from damhwa.rerank.registry import DISCOURSE
from damhwa.runtime.clock import clock_from

if TYPE_CHECKING:
    from damhwa.tts.choice import VoiceChoice

log = logging.getLogger(__name__)

CalendarPath = Annotated[
    Path | None,
    Option(
        "--calendar",
        dir_okay=False,
        help="An iCalendar file, made if it is missing; by default one in your data folder.",
    ),
]
VoiceName = Annotated[
    str | None, Option("--voice", help="kokoro, pyttsx3, command or none; by default the clearest here.")
]
StartTime = Annotated[str | None, Option("--now", metavar="ISO", help="Start the clock at this time.")]


def _calendar_path(named: Path | None) -> Path:
    from platformdirs import user_data_path

    path = (named or user_data_path("damhwa") / "calendar.ics").expanduser().resolve()
    log.info("Calendar: %s", path)
    return path


def _voice(name: str | None, command: str | None) -> "VoiceChoice | None":
    return None if name == "none" else options.read_voices([name] if name else None, command, None)[0]


def listen(
    calendar: CalendarPath = None,
    device: Annotated[str | None, Option(help="A microphone's number, or a part of its name.")] = None,
    list_devices: Annotated[bool, Option("--list-devices", help="List the microphones.")] = False,
    typed: Annotated[bool, Option("--typed", help="Use no microphone; read turns from standard input.")] = False,
    save: Annotated[
        Path | None, Option(file_okay=False, help="Keep the conversation here, as a turn file with audio.")
    ] = None,
    voice: VoiceName = None,
    voice_command: options.VoiceCommand = None,
    engine: options.EngineName = AUTO,
    whisper: options.WhisperName = None,
    reranker: options.RerankerName = DISCOURSE,
    names: options.NamesFile = None,
    model: options.ModelFolder = None,
    now: StartTime = None,
    as_json: options.Json = False,
) -> None:
    """Talk to the schedule assistant in the terminal."""
    from damhwa.audio.microphone import input_device_name, input_devices

    if list_devices:
        print("\n".join(input_devices()) or "No microphones.")
        return
    if not typed:
        log.info("Microphone: %s", input_device_name(device))

    from damhwa.assistant.calendar.file import CalendarFile
    from damhwa.assistant.session import Assistant
    from damhwa.assistant.terminal import Recorder, Ring, Terminal
    from damhwa.assistant.voice import ReplyVoice
    from damhwa.cli.display import console, meaning
    from damhwa.formats.turn_files import json_line
    from damhwa.inference.pipeline import Pipeline

    pipeline = Pipeline.load(model, engine=engine, whisper=whisper, reranker=reranker, names=names)
    assistant = Assistant(pipeline, CalendarFile(_calendar_path(calendar)), clock_from(options.read_now(now)))
    terminal = Terminal(assistant, ReplyVoice(_voice(voice, voice_command)), Recorder(save) if save else None)
    if not typed:
        pipeline.warm_up()
    shows_partials = console.is_terminal and not as_json
    for event in terminal.run(device, typed_only=typed):
        if shows_partials:
            print("\r\x1b[K" + (f"… {printable(event)[-35:]}" if isinstance(event, str) else ""), end="", flush=True)
        if isinstance(event, Ring):
            row = {"speaker": "system", "text": event.text, "alarm": True}
            print(json.dumps(row, ensure_ascii=False) if as_json else f"\aalarm   {printable(event.text)}", flush=True)
        elif not isinstance(event, str) and event.reply:
            if as_json:
                print(json_line(event.heard), json_line(event.reply), sep="\n", flush=True)
                continue
            console.print(f"you     {printable(event.heard.text or '')}", style="bold")
            console.print(f"        {meaning(event.heard)}", style="dim")
            console.print(f"damhwa  {printable(event.reply.text or '')}", style="cyan")


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes any free one.")] = 8765,
    calendar: CalendarPath = None,
    voice: VoiceName = None,
    voice_command: options.VoiceCommand = None,
    engine: options.EngineName = AUTO,
    whisper: options.WhisperName = None,
    reranker: options.RerankerName = DISCOURSE,
    names: options.NamesFile = None,
    model: options.ModelFolder = None,
    now: StartTime = None,
) -> None:
    """Serve any model over HTTP, with a page: the schedule assistant, or a console."""
    from damhwa.assistant.session import has_assistant
    from damhwa.assistant.web.app import create_assistant_app
    from damhwa.inference.pipeline import Pipeline
    from damhwa.service.app import create_app
    from damhwa.service.server import bind, run_server
    from damhwa.service.state import Service

    start = options.read_now(now)
    with bind(port) as listening:
        pipeline = Pipeline.load(model, engine=engine, whisper=whisper, reranker=reranker, names=names)
        choice = _voice(voice, voice_command)
        pipeline.warm_up()
        if has_assistant(pipeline):
            app = create_assistant_app(pipeline, clock_from(start), _calendar_path(calendar), choice)
        else:
            app = create_app(Service(pipeline, clock_from(start)))
        run_server(listening, app)
