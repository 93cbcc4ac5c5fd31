import { Component, type ReactNode } from 'react';
import { Empty } from '../ui/states.tsx';

interface Props {
  /** When it changes, the children are tried again. */
  resetKey: string;
  children: ReactNode;
}

/** Chiefly for a tab left open across an upgrade, whose lazily loaded scripts are gone. */
export class ErrorBoundary extends Component<Props, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidUpdate(previous: Props): void {
    if (this.state.hasFailed && previous.resetKey !== this.props.resetKey) this.setState({ hasFailed: false });
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    const reload = (
      <button type="button" className="button" onClick={() => location.reload()}>
        Reload
      </button>
    );
    return (
      <Empty icon="alert" title="This page could not be shown" action={reload} isPage>
        The server may have stopped, or been upgraded since this tab was opened.
      </Empty>
    );
  }
}
