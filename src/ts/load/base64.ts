type Bytes = Uint8Array<ArrayBuffer>;
type NodeLike = { Buffer?: { from(text: string, encoding: 'base64'): Bytes } };

export function decodeBase64(text: string): Bytes {
  const { Buffer } = globalThis as NodeLike;
  if (Buffer) return Buffer.from(text, 'base64');
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
