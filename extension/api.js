// Calls to the Clickscape server.
import { UNPAIRED, change } from "./state.js";

const PATIENCE_MS = 20_000; // the browser ends a worker that has waited for 30 s

// Gives the answer's JSON. Throws a readable error, with a `status` only if the refusal is Clickscape's own or about size.
export async function call({ server, token }, path, body, method = body ? "POST" : "GET") {
  const response = await fetch(`${server}/api/v1${path}`, {
    method,
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
    credentials: "omit",
    redirect: "error",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.status === 204) return {};
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const message = answer?.error?.message, status = message || response.status === 413 ? response.status : null;
  if (status === 401 && token) await change(({ pairing }) => (pairing?.token === token ? { ...UNPAIRED, revoked: true } : {}));
  throw Object.assign(new Error(message ?? `The address does not answer as Clickscape (HTTP ${response.status}).`), { status });
}

export const callProfile = (pairing, path, ...rest) => call(pairing, `/profiles/${pairing.profile.id}${path}`, ...rest);
