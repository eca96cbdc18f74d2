export interface ImageHeader {
  mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
  width: number;
  height: number;
}

type Size = [width: number, height: number];

const FORMATS: [ImageHeader['mediaType'], RegExp, (file: Buffer) => Size | undefined][] = [
  ['image/png', /^\x89PNG\r\n.{6}IHDR/s, (file) => [file.readUInt32BE(16), file.readUInt32BE(20)]],
  ['image/jpeg', /^\xff\xd8\xff/, jpegSize],
  ['image/gif', /^GIF8[79]a/, (file) => [file.readUInt16LE(6), file.readUInt16LE(8)]],
  ['image/webp', /^RIFF.{4}WEBPVP8[ LX]/s, webpSize],
];

export function hasImageExtension(path: string): boolean {
  return /\.(png|jpe?g|gif|webp)$/i.test(path);
}

/** Reads an image's format and size from its bytes. Returns undefined for any other file, or a header that is cut off. */
export function readImageHeader(bytes: Uint8Array): ImageHeader | undefined {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const format = FORMATS.find(([, signature]) => signature.test(file.toString('latin1', 0, 16)));
  if (!format) return undefined;
  const [mediaType, , sizeOf] = format;
  try {
    const [width, height] = sizeOf(file) ?? [];
    return width && height ? { mediaType, width, height } : undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** The size is in the start-of-frame segment, whose marker is from C0 to CF, except three that mean other things. */
function jpegSize(file: Buffer): Size | undefined {
  for (let at = 2; file[at] === 0xff;) {
    const marker = file.readUInt8(at + 1);
    if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker))
      return [file.readUInt16BE(at + 7), file.readUInt16BE(at + 5)];
    at += marker === 0xff ? 1 : 2 + file.readUInt16BE(at + 2);
  }
  return undefined;
}

/** The first chunk is extended (`VP8X`), lossless (`VP8L`) or lossy, and each stores the size in its own way. */
function webpSize(file: Buffer): Size {
  const chunk = file.toString('latin1', 12, 16);
  if (chunk === 'VP8X') return [file.readUIntLE(24, 3) + 1, file.readUIntLE(27, 3) + 1];
  if (chunk !== 'VP8L') return [file.readUInt16LE(26) & 0x3fff, file.readUInt16LE(28) & 0x3fff];
  const bits = file.readUInt32LE(21);
  return [(bits & 0x3fff) + 1, ((bits >> 14) & 0x3fff) + 1];
}
