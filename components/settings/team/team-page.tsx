"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { StrandedNotice } from "@/components/policy/stranded";
import { linksQuery, membersQuery, useLiveSettings } from "@/components/settings/queries";
import { ROLE_WORDS } from "@/components/settings/roles";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { PageBody, PageHeader, Section } from "@/components/ui/page";
import { Row, Rows } from "@/components/ui/rows";
import { Loaded } from "@/components/ui/states";
import type { Member } from "@/lib/contract/team";
import { Groups } from "./groups";
import { InviteDialog, LinkRow } from "./links";
import { MemberDialog } from "./member-dialog";
import { TeamPasskeys } from "./sign-in-methods";

function initialsOf(name: string): string {
  return name
    .split(/\s+/, 2)
    .map(([first]) => first?.toUpperCase())
    .join("");
}

function MemberRows({ members, onOpen }: { members: Member[]; onOpen: (member: Member) => void }): ReactNode {
  const me = useMe();
  return (
    <Rows>
      {members.map((member) => {
        const { id, name, email, role, projects, active } = member;
        const verb = active ? "Edit" : "Reactivate";
        return (
          <Row
            key={id}
            icon={initialsOf(name)}
            title={name}
            badges={
              <>
                <Badge tone={role === "admin" ? "accent" : "neutral"}>{ROLE_WORDS[role].label}</Badge>
                {id === me.id && <span className="text-xs text-faint">you</span>}
              </>
            }
            detail={projects === "all" ? email : `${email} · only ${projects.join(", ")}`}
          >
            <Button size="sm" aria-label={`${verb} ${name}`} onClick={() => onOpen(member)}>
              {verb}
            </Button>
          </Row>
        );
      })}
    </Rows>
  );
}

export function TeamPage(): ReactNode {
  const members = useQuery(membersQuery);
  const links = useQuery(linksQuery).data ?? [];
  const deactivated = members.data?.filter(({ active }) => !active) ?? [];
  const [isInviting, setInviting] = useState(false);
  const [opened, setOpened] = useState<Member>();
  useLiveSettings();
  return (
    <>
      <PageHeader
        title="Team"
        actions={
          <Button variant="primary" size="sm" onClick={() => setInviting(true)}>
            <Plus /> Invite
          </Button>
        }
      />
      <Loaded query={members}>
        {(items) => (
          <PageBody>
            <StrandedNotice />
            <Section
              title="People"
              description="Approvers answer, auditors read, and admins do both and change settings."
            >
              <MemberRows members={items.filter(({ active }) => active)} onOpen={setOpened} />
            </Section>
            <Groups people={items} />
            {links.length > 0 && (
              <Section title="Unused links" description="Each works once. A new link for the same person replaces it.">
                <Rows>
                  {links.map((link) => (
                    <LinkRow key={link.id} link={link} />
                  ))}
                </Rows>
              </Section>
            )}
            <TeamPasskeys members={items} />
            {deactivated.length > 0 && (
              <Section title="Deactivated" description="They cannot sign in. Their answers stay in the record.">
                <MemberRows members={deactivated} onOpen={setOpened} />
              </Section>
            )}
          </PageBody>
        )}
      </Loaded>
      {isInviting && <InviteDialog onClose={() => setInviting(false)} />}
      {opened && <MemberDialog member={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
