import { QueryClientProvider, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState, useSyncExternalStore } from 'react';
import { Failure, Loading } from '../ui/states.tsx';
import { connect } from './connect.ts';
import { keyState, watchKey } from './key-store.ts';
import { SessionContext } from './session.ts';
import { SignIn } from './sign-in.tsx';

/** Shows its children once the server has accepted a key. */
export function SessionGate({ children }: { children: ReactNode }): ReactNode {
  const { key, wasRefused } = useSyncExternalStore(watchKey, keyState);
  if (key === null) return <SignIn wasRefused={wasRefused} />;
  return (
    <Connected key={key} token={key}>
      {children}
    </Connected>
  );
}

function Connected({ token, children }: { token: string; children: ReactNode }): ReactNode {
  const [{ client, cache }] = useState(() => connect(token));
  const {
    data: caller,
    error,
    refetch,
  } = useQuery({ queryKey: ['caller'], queryFn: () => client.currentKey() }, cache);
  const session = useMemo(() => caller && { client, caller }, [client, caller]);
  if (!session)
    return <main className="page">{error ? <Failure error={error} retry={refetch} isPage /> : <Loading />}</main>;
  return (
    <QueryClientProvider client={cache}>
      <SessionContext value={session}>{children}</SessionContext>
    </QueryClientProvider>
  );
}
