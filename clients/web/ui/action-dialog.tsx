import './action-dialog.css';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { explain } from './states.tsx';

interface DialogProps {
  title: string;
  /** The words on the button that goes ahead. */
  confirm: string;
  isDangerous?: boolean;
  run: (form: FormData) => Promise<unknown>;
  children: ReactNode;
}

/** A button that asks before it acts. */
export function Action({
  label,
  className = '',
  ...dialog
}: DialogProps & { label: ReactNode; className?: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        ref={keepFocusNear}
        type="button"
        className={`button ${className}`}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {label}
      </button>
      {isOpen && <ActionDialog {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}

/** An action may remove its own button, which would leave the keyboard with no place in the page. */
function keepFocusNear(button: HTMLButtonElement): () => void {
  return () => {
    if (!button.parentElement?.contains(document.activeElement)) return;
    const region = button.closest<HTMLElement>('[tabindex]');
    queueMicrotask(() => document.activeElement === document.body && region?.focus({ preventScroll: true }));
  };
}

/** The native modal dialog keeps focus inside, closes on Escape, and gives focus back. */
function ActionDialog({
  title,
  confirm,
  isDangerous,
  run,
  children,
  onClose,
}: DialogProps & { onClose: () => void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const close = (): void => dialog.current?.close();
  const { mutate, isPending, error } = useMutation({ mutationFn: run, onSuccess: close });
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} className="action-dialog" aria-labelledby={titleId} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isPending) mutate(new FormData(event.currentTarget));
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {children}
        {error && (
          <p role="alert" className="callout tone-danger">
            {explain(error)}
          </p>
        )}
        <div className="row dialog-buttons">
          <button type="button" className="button" onClick={close}>
            Close
          </button>
          <button type="submit" className={`button primary ${isDangerous ? 'danger' : ''}`} disabled={isPending}>
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
