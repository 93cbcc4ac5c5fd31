import { randomInt } from 'node:crypto';

export type Files = Record<string, string | Uint8Array>;

const lockFile = (version: string): string =>
  `${JSON.stringify({ name: 'corner-shop', version, lockfileVersion: 3, packages: {} }, null, 2)}\n`;

const PAYMENTS = `const GATEWAY = 'https://payments.example.com';

export async function charge(customerId, cents) {
  const response = await fetch(\`\${GATEWAY}/charges\`, {
    method: 'POST',
    body: JSON.stringify({ customerId, cents }),
  });
  if (!response.ok) throw new Error('The payment was declined');
  return response.json();
}
`;

export function filesBefore(): Files {
  return {
    'README.md': '# Corner shop\n\nA cart, a checkout and order history.\n\nShipping is free over $50.\n',
    'package-lock.json': lockFile('1.0.0'),
    'src/payments.js': PAYMENTS,
    'src/cart.js': `export function totalCents(items) {
  let total = 0;
  for (const item of items) {
    total += item.priceCents * item.quantity;
  }
  return total;
}
`,
    'src/orders.js': `import { totalCents } from './cart.js';
import { charge } from './payments.js';

export async function checkout(db, customerId, items) {
  const cents = totalCents(items);
  await charge(customerId, cents);
  await db.query('INSERT INTO paid_orders VALUES ($1, $2)', [customerId, cents]);
}
`,
    'src/release.js': 'export const headers = {\n  authorization: process.env.RELEASE_TOKEN,\n};\n',
  };
}

/**
 * The checks can find the token and the conflict. It takes a model to see the loop that skips the first item,
 * the charge that is no longer awaited, and the query built from a search term.
 */
export function filesAfter(): Files {
  return {
    'README.md': `# Corner shop\n\nA cart, a checkout and order history.\n\n${conflict('Shipping is free over $50.', 'Shipping is free over $40.')}`,
    'package-lock.json': lockFile('1.1.0'),
    'assets/coupon.gif': onePixelImage(),
    'src/cart.js': `export function totalCents(items, percentOff = 0) {
  let total = 0;
  for (let i = 1; i < items.length; i++) {
    total += items[i].priceCents * items[i].quantity;
  }
  return Math.round(total * (1 - percentOff / 100));
}
`,
    'src/orders.js': `import { totalCents } from './cart.js';
import { charge } from './payments.js';

export async function checkout(db, customerId, items, coupon) {
  const cents = totalCents(items, coupon?.percentOff);
  charge(customerId, cents);
  await db.query('INSERT INTO paid_orders VALUES ($1, $2)', [customerId, cents]);
}

export function findCoupon(db, request) {
  return db.query("SELECT * FROM coupons WHERE code = '" + request.query.code + "'");
}
`,
    'src/release.js': `export const headers = {\n  authorization: '${fakeToken()}',\n};\n`,
  };
}

// The next two are assembled, so that no scanner finds a conflict or a secret in this file.
function conflict(ours: string, theirs: string): string {
  return `${'<'.repeat(7)} HEAD\n${ours}\n${'='.repeat(7)}\n${theirs}\n${'>'.repeat(7)} coupons\n`;
}

function fakeToken(): string {
  const alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
  return `ghp_${Array.from({ length: 36 }, () => alphabet[randomInt(alphabet.length)]).join('')}`;
}

function onePixelImage(): Uint8Array {
  const screen = [1, 0, 1, 0, 0x80, 0, 0];
  const palette = [0xe0, 0xa0, 0x30, 0, 0, 0];
  const frame = [0x2c, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44, 1, 0];
  return Uint8Array.from([...Buffer.from('GIF89a'), ...screen, ...palette, ...frame, 0x3b]);
}
