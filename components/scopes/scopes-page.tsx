"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { PageBody, PageHeader } from "@/components/ui/page";
import { Tabs } from "@/components/ui/tabs";
import { UrlSearchInput } from "@/components/ui/url-search-input";
import { useUrlState } from "@/components/ui/use-url-state";
import { GRANT_KINDS } from "@/lib/contract/scopes";
import { GrantList } from "./grant-list";

const TABS = [
  { value: "", label: "All" },
  { value: "allow", label: "Allowed" },
  { value: "never", label: "Nevers" },
] as const;

const NOTHING_YET =
  "Nothing is remembered yet. Allow a card for its run or the project, or choose never as you deny one, and it appears here.";

export function ScopesPage(): ReactNode {
  const [url, setUrl] = useUrlState(["q", "kind", "id"]);
  const kind = GRANT_KINDS.find((one) => one === url.kind);
  return (
    <>
      <PageHeader title="Scopes" />
      {url.id ? (
        <PageBody className="space-y-3">
          <GrantList filter={{ id: url.id }} empty="This is no longer in force. It was revoked, lapsed or expired." />
          <Button onClick={() => setUrl({ id: "" })}>Show all</Button>
        </PageBody>
      ) : (
        <PageBody className="space-y-3">
          <div role="search" className="flex gap-2 max-md:flex-col">
            <UrlSearchInput label="Search scopes and nevers" className="flex-1" />
            <Tabs label="Kind" tabs={TABS} value={kind ?? ""} onChange={(value) => setUrl({ kind: value })} />
          </div>
          <GrantList
            filter={{ kind, q: url.q || undefined }}
            empty={kind || url.q ? "Nothing matches." : NOTHING_YET}
          />
        </PageBody>
      )}
    </>
  );
}
