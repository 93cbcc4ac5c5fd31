import { type ReactNode, useState } from 'react';
import { Icon } from '../ui/icon.tsx';
import { chooseTheme, storedTheme, THEMES, type Theme } from './theme.ts';

const LABELS: Record<Theme, string> = { system: 'System theme', light: 'Light theme', dark: 'Dark theme' };

export function ThemeToggle(): ReactNode {
  const [current, setCurrent] = useState(storedTheme);
  const choose = (theme: Theme): void => {
    chooseTheme(theme);
    setCurrent(theme);
  };
  return (
    <div className="theme-toggle">
      {THEMES.map((theme) => (
        <button
          key={theme}
          type="button"
          title={LABELS[theme]}
          aria-label={LABELS[theme]}
          aria-pressed={theme === current}
          onClick={() => choose(theme)}
        >
          <Icon name={theme} />
        </button>
      ))}
    </div>
  );
}
