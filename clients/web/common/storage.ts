// A browser that blocks site data throws on any use of localStorage. The app then remembers nothing between visits.

export function readStored(name: string): string | null {
  try {
    return localStorage.getItem(`winnow.${name}`);
  } catch {
    return null;
  }
}

export function writeStored(name: string, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(`winnow.${name}`);
    else localStorage.setItem(`winnow.${name}`, value);
  } catch {
    // The value still holds for this visit.
  }
}
