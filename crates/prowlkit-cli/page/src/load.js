// Unpacks the data that is embedded in the page.

import { byId } from "#dom";

/** @type {() => Promise<Data>} */
export async function load() {
  const binary = atob(byId("data", HTMLScriptElement).text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
