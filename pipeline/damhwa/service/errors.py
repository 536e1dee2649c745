"""Every failure in one shape, which OpenAI's clients can read too."""

from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from damhwa.formats.schema import fault_in_words
from damhwa.runtime.errors import DamhwaError, InputError


class UnusableFileError(DamhwaError):
    """One of the server's own files."""

    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path


class Cause(BaseModel):
    message: str
    type: str
    param: str | None = Field(description="The field or the server's file at fault, where there is one.")
    code: str = Field(description="The status in words, such as not_found.")


class Failure(BaseModel):
    detail: str = Field(description="The same as error.message.")
    error: Cause


def error_response(status: int, message: str, param: str | None = None) -> Response:
    message = message.encode(errors="backslashreplace").decode()  # it may quote a lone surrogate
    kind = "server_error" if status >= 500 else "invalid_request_error"
    cause = Cause(message=message, type=kind, param=param, code=HTTPStatus(status).name.lower())
    return JSONResponse(Failure(detail=message, error=cause).model_dump(), status)


def _bad_input_status(request: Request) -> int:
    return 400 if request.url.path.startswith("/v1/") else 422


async def _answer(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            response = error_response(error.status_code, error.detail)
            response.headers.update(error.headers or {})
            return response
        case RequestValidationError():
            fault = error.errors()[0]
            part, *field = fault["loc"]
            message = fault_in_words({**fault, "loc": field or [part]})
            return error_response(_bad_input_status(request), message, ascii(field[0]).strip("'") if field else None)
        case InputError():
            return error_response(_bad_input_status(request), str(error))
        case UnusableFileError():
            return error_response(503, str(error), error.path.name)
        case DamhwaError():
            return error_response(503, str(error))
        case ClientDisconnect():
            return error_response(400, "the upload was dropped")
    return error_response(500, "an internal error; the server's log has its cause")


def answer_errors(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, DamhwaError, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _answer)
