import { Component, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { revealInvisible } from "@/lib/core/invisible";

/** Longer text is shown plain: parsing it could hold up the keyboard. */
const MAX_PARSED_LENGTH = 20_000;

interface SyntaxNode {
  value?: string;
  children?: SyntaxNode[];
}

// After parsing, since an entity such as `&#x202E;` is an invisible character too.
function revealInTree(node: SyntaxNode): void {
  if (node.value) node.value = revealInvisible(node.value.replaceAll("\r\n", "\n"));
  node.children?.forEach(revealInTree);
}

/** Names where it leads, whatever its words claim. */
function OutsideLink({ href = "", children }: { href?: string; children: ReactNode }): ReactNode {
  if (!/^https?:\/\//i.test(href) || !URL.canParse(href)) return children;
  const { host, username, password } = new URL(href);
  // What stands before an `@` looks like the host, and is not.
  const namesItsHost = children === href && !username && !password;
  return (
    <>
      <a href={href} target="_blank" rel="noreferrer" className="link">
        {children}
      </a>
      {!namesItsHost && <span className="text-xs text-faint"> ({host})</span>}
    </>
  );
}

const COMPONENTS: Components = {
  a: ({ href, children }) => <OutsideLink href={href}>{children}</OutsideLink>,
  // Loading an image would tell its host that the card was opened.
  img: ({ src, alt }) => <OutsideLink href={String(src)}>Image: {revealInvisible(alt ?? "")}</OutsideLink>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  h1: "h3",
  h2: "h3",
};

function PlainText({ text }: { text: string }): ReactNode {
  return <p className="whitespace-pre-wrap">{revealInvisible(text)}</p>;
}

function ParsedText({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} rehypePlugins={[() => revealInTree]} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
}

/** An agent's Markdown. HTML stays text, and what is nested too deeply to draw is shown plain. */
export class Markdown extends Component<{ text: string }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override shouldComponentUpdate({ text }: { text: string }, { hasFailed }: { hasFailed: boolean }): boolean {
    return text !== this.props.text || hasFailed !== this.state.hasFailed;
  }

  override render(): ReactNode {
    const { text } = this.props;
    const Text = this.state.hasFailed || text.length > MAX_PARSED_LENGTH ? PlainText : ParsedText;
    return (
      <div className="markdown">
        <Text text={text} />
      </div>
    );
  }
}
