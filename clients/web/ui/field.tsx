import type { ReactNode } from 'react';

export function Field({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <p className="muted fine">{hint}</p>}
    </div>
  );
}

export function ReasonField({ required = false, hint }: { required?: boolean; hint?: string }): ReactNode {
  return (
    <Field label={required ? 'Reason' : 'Reason (optional)'} hint={hint}>
      <textarea name="reason" rows={3} maxLength={2000} required={required} />
    </Field>
  );
}

export function textOf(form: FormData, name: string): string {
  return String(form.get(name) ?? '').trim();
}
