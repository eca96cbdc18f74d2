import { crc32, deflateSync } from 'node:zlib';

/** A real PNG in one shade of grey. */
export function png(width = 40, height = 30, shade = 0) {
  const chunk = (type, data) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = Buffer.concat(Array(height).fill(Buffer.alloc(width + 1, shade).fill(0, 0, 1)));
  const signature = Buffer.from('89504e470d0a1a0a', 'hex');
  return Buffer.concat([
    signature,
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

export const urlOf = (bytes) => `data:image/png;base64,${bytes.toString('base64')}`;

/** The images in a request to the scripted model, as `data:` URLs. */
export const imagesIn = (request) => request.messages.flatMap(({ images }) => images ?? []);
