// Months are YYYY-MM, in UTC as the caps are.

export function currentMonth(): string {
  return new Date().toISOString().slice(0, 7);
}

export function monthFrom(text: string | null): string {
  return text && /^[1-9]\d{3}-(0[1-9]|1[0-2])$/.test(text) ? text : currentMonth();
}

export function shiftMonth(month: string, by: number): string {
  const date = new Date(`${month}-01`);
  date.setUTCMonth(date.getUTCMonth() + by);
  return date.toISOString().slice(0, 7);
}

export function monthName(month: string): string {
  return new Date(`${month}-01`).toLocaleDateString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });
}

export function datesOf(month: string): string[] {
  const length = new Date(Date.parse(`${shiftMonth(month, 1)}-01`) - 1).getUTCDate();
  return Array.from({ length }, (_, index) => `${month}-${String(index + 1).padStart(2, '0')}`);
}
