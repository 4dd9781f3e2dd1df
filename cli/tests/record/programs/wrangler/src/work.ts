export const VERSION = "first";

export function sumCart(): number {
  let sum = 0;
  for (let i = 0; i < 6e6; i++) sum = (sum * 31 + i) | 0;
  return sum;
}

export function rankResults(): number {
  let sum = 0;
  for (let i = 0; i < 2e6; i++) sum = (sum * 31 + i) | 0;
  return sum;
}
