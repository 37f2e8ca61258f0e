/**
 * A model in the fragment of a link: `#v1.` and then its JSON, deflated, in base64url.
 * People keep links, so every version stays readable.
 */
import { asModel, MOST_SOURCE, type Model } from "./model";

const VERSION = "v1";
/** JSON may take six bytes for a character. */
const MOST_BYTES = 6 * MOST_SOURCE;

export function isLink(fragment: string): boolean {
  return /^#v\d+\./.test(fragment);
}

export async function toFragment(model: Model): Promise<string> {
  const packed = new Blob([JSON.stringify(model)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function fromFragment(fragment: string): Promise<Model> {
  const [version, data = ""] = fragment.slice(1).split(".");
  if (version !== VERSION) throw new Error("This link was made by a newer version of this page.");
  const model = await unpack(data).then(asModel, () => undefined);
  if (!model) throw new Error("This link is damaged or too large. Perhaps its end was cut off.");
  return model;
}

async function unpack(data: string): Promise<unknown> {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MOST_BYTES) stream.error(new RangeError());
      else stream.enqueue(chunk);
    },
  });
  const packed = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]).stream();
  return new Response(
    packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).json();
}
