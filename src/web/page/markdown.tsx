import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { call } from "./server.ts";

/** Markdown as elements. No string becomes markup, so any HTML in it is shown as text. */
export function Markdown({ text }: { text: string }): VNode {
  const content = useMemo(() => {
    try {
      return all(Lexer.lex(text, { gfm: true, breaks: true }));
    } catch {
      // It is nested too deeply to read.
      return <p class="prose">{text}</p>;
    }
  }, [text]);
  return <div class="markdown">{content}</div>;
}

const all = (tokens: Token[]): ComponentChildren => tokens.map((token) => drawn(token as MarkedToken));

function drawn(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
      return null;
    case "text":
      return token.tokens ? all(token.tokens) : unescaped(token.text);
    case "escape":
      return token.text;
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    case "heading":
      return <h4>{all(token.tokens)}</h4>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return <token.type>{all(token.tokens)}</token.type>;
    case "br":
    case "hr":
      return <token.type />;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <pre>{token.text}</pre>;
    case "list": {
      const items = token.items.map(({ tokens }) => <li>{all(tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return <Table {...token} />;
    case "link":
      return <Link href={token.href}>{all(token.tokens)}</Link>;
    case "image":
      return <Picture key={token.href} {...token} />;
    // HTML, comments and the definitions of links. A model reads these, so a person must see them too.
    default:
      return <span class="prose">{token.raw}</span>;
  }
}

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" };
const unescaped = (text: string): string =>
  text.replaceAll(/&(amp|lt|gt|quot|#39|nbsp);/g, (_, name: string) => entities[name] as string);

const Table = ({ header, rows }: Tokens.Table): VNode => (
  <table>
    <thead>
      <tr>
        {header.map(({ tokens }) => (
          <th>{all(tokens)}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {rows.map((cells) => (
        <tr>
          {cells.map(({ tokens }) => (
            <td>{all(tokens)}</td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);

/** Only an address on the web or of a mailbox is a link. Any other is written out. */
const Link = ({ href, children }: { href: string; children: ComponentChildren }): VNode =>
  /^(https?:\/\/|mailto:)/i.test(href) ? (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    <span>
      {children} <span class="dim">({href})</span>
    </span>
  );

/** An image that is kept with the issues. Any other is a link, since to fetch it would tell its owner who is reading. */
function Picture({ href, text }: Tokens.Image): VNode {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    call("attachment", { link: href }).then(
      (attachment) => setUrl(attachment.url),
      () => setUrl(undefined),
    );
  }, [href]);
  return url ? <img src={url} alt={text} /> : <Link href={href}>{`Image: ${text || href}`}</Link>;
}
