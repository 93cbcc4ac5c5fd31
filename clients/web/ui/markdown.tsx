import './markdown.css';
import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';

const Heading = ({ children }: { children?: ReactNode }): ReactNode => (
  <p>
    <strong>{children}</strong>
  </p>
);

// The code under review can steer what a model writes, so an address is shown in full and never followed or loaded.
const COMPONENTS: Components = {
  a: ({ children, href }) => (
    <>
      {children}
      {href && href !== children && ` (${href})`}
    </>
  ),
  img: ({ alt }) => `[image${alt ? `: ${alt}` : ''}]`,
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};

/** For text that a model or an author wrote. HTML in it is shown as text. */
export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown components={COMPONENTS}>{text}</ReactMarkdown>
    </div>
  );
}
