// The server's conversations, and its failures in the page's language.
import { language, text } from "./texts.js";

const FAILURES = { 413: "tooLarge", 422: "unusable", 429: "tooMany", 503: "unavailable" };

// The server words its errors in English.
function inWords(status, { detail, error }) {
  if (language === "en") return detail;
  return status === 503 && error.param ? text("unreadableCalendar", error.param) : text(FAILURES[status] ?? "serverError");
}

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(Object.assign(new Error(text("noServer")), { isOffline: true })));
  if (response.ok) return response;
  throw Object.assign(new Error(inWords(response.status, await response.json())), { status: response.status });
}

// It opens when it is first called, outlasts a reload, and opens anew if the server has lost it.
export class Conversation {
  #opening = null;

  constructor(name, fields, onReset) {
    Object.assign(this, { name, fields, onReset });
    const kept = sessionStorage.getItem(name);
    if (kept) this.#opening = Promise.resolve(kept);
    addEventListener("pagehide", () => {
      const path = sessionStorage.getItem(name);
      if (path) navigator.sendBeacon(`${path}/leave`);
    });
  }

  path() {
    this.#opening ??= request("/api/conversations", { method: "POST", body: JSON.stringify(this.fields) })
      .then(async (response) => {
        const path = `/api/conversations/${(await response.json()).id}`;
        sessionStorage.setItem(this.name, path);
        return path;
      })
      .catch((error) => {
        this.#opening = null;
        throw error;
      });
    return this.#opening;
  }

  #forget() {
    this.#opening = null;
    sessionStorage.removeItem(this.name);
  }

  async call(route, options, mayRetry = true) {
    const opening = this.path();
    try {
      return await request([await opening, route].filter(Boolean).join("/"), options);
    } catch (error) {
      if (error.status !== 404 || !mayRetry) throw error;
      if (this.#opening === opening) {
        this.#forget();
        this.onReset();
      }
      return this.call(route, options, false);
    }
  }

  async json(route, options) {
    return (await this.call(route, options)).json();
  }

  post(route, fields) {
    return this.json(route, { method: "POST", body: JSON.stringify(fields) });
  }

  async close() {
    const path = sessionStorage.getItem(this.name);
    this.#forget();
    if (path) await fetch(path, { method: "DELETE" }).catch(() => {});
  }
}
