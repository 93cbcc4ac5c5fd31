import './theme.css';
import './base.css';
import './ui/controls.css';
import './ui/surfaces.css';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { adoptKeyFromAddress } from './session/key-store.ts';
import { SessionGate } from './session/session-gate.tsx';
import { applyTheme, storedTheme } from './shell/theme.ts';

adoptKeyFromAddress();
// A link pasted into an open tab changes only the fragment, so the page does not load again.
window.addEventListener('hashchange', adoptKeyFromAddress);
applyTheme(storedTheme());

createRoot(document.getElementById('root') as HTMLElement).render(
  <SessionGate>
    <App />
  </SessionGate>,
);
