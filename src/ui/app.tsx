import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Address, linkTo, useAddress, VIEWS, type View } from "./address.ts";
import { Alerts } from "./alerts.tsx";
import { BASE_URL, type Connection, useConnection } from "./connection.ts";
import { forgetRequest, openPreview } from "./preview/kept-request.ts";
import { PreviewView } from "./preview/view.tsx";
import { SessionsView } from "./sessions/view.tsx";
import { StatsView } from "./stats/view.tsx";
import { TokenForm } from "./token-form.tsx";

const TITLES: Record<View, string> = { preview: "Preview", sessions: "Sessions", stats: "Stats" };

export function App(): VNode {
  const address = useAddress();
  const connection = useConnection();
  const { access, catalog, error, hasToken, isLocked } = connection;
  const view = address.view ?? (access && !catalog ? "stats" : "preview");

  // Each tab leads back to where its view was left.
  const left = useRef(new Map<View, URLSearchParams>()).current.set(view, address.params);
  useEffect(() => {
    document.title = `${TITLES[view]} · promptgate`;
  }, [view]);

  function signOut(): void {
    forgetRequest();
    connection.signOut();
  }

  return (
    <>
      <header class="top">
        <span class="brand">
          <img src="icon.svg" alt="" width={22} height={22} />
          promptgate
        </span>
        <nav aria-label="Views">
          {VIEWS.map((name) => (
            <a key={name} href={linkTo(name, left.get(name))} aria-current={name === view ? "page" : undefined}>
              {TITLES[name]}
            </a>
          ))}
        </nav>
        <div class="about">
          {catalog && (
            <span class="revision">
              revision <code>{catalog.revision}</code>
            </span>
          )}
          {access?.tenant && <span class="tag">tenant {access.tenant}</span>}
          {access?.can.join() === "read" && <span class="tag">read only</span>}
          <a href={`${BASE_URL}docs/`}>API</a>
          {hasToken && !isLocked && (
            <button type="button" onClick={signOut}>
              Forget token
            </button>
          )}
        </div>
      </header>
      <main>
        <h1 class="unseen">{TITLES[view]}</h1>
        <Content view={view} address={address} connection={connection} />
      </main>
      <Alerts error={error} catalog={catalog} />
    </>
  );
}

function Content(props: { view: View; address: Address; connection: Connection }): VNode | null {
  const { view, address } = props;
  const { client, access, catalog, hasToken, isLocked, signIn } = props.connection;
  const askFor = (title: string): VNode => <TokenForm key={title} title={title} onToken={signIn} />;
  if (isLocked) return askFor(hasToken ? "The service no longer takes this token" : "This service needs a token");
  if (!access) return null;
  if (view === "preview") {
    if (!catalog) return askFor("Previews need a token that can build");
    return <PreviewView client={client} address={address} catalog={catalog} hasToken={hasToken} />;
  }
  if (!access.can.includes("read")) return askFor(`${TITLES[view]} need a token that can read`);
  if (view === "stats") return <StatsView client={client} address={address} />;
  return <SessionsView client={client} address={address} access={access} onPreview={openPreview} />;
}
