const TIMEOUT_MS = 20_000;

/** Reads the body before it returns: the client libraries would take a reply that is cut short for an empty one. */
export async function fetchWhole(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const body = await response.arrayBuffer();
  return new Response(body.byteLength > 0 ? body : null, response);
}
