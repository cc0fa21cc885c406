import { Archive, ArchiveRestore, ArrowLeft, FlaskConical } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { AgentText } from "@/components/decision/agent-text";
import { Button, buttonClass } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/relative-time";
import type { Skill } from "@/lib/contract/skill";
import { EffectBadges } from "./effects";
import { formatObject } from "./format-object";
import { ReinstateDialog, RetireDialog } from "./retire-dialogs";
import { StandingBadge, useSkillHref } from "./skill-list";
import { playgroundHref, SkillVersions } from "./skill-versions";
import { definitionOf, parametersOf, describeAudience } from "./skill-words";

function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-faint">{label}</dt>
      <dd className="flex flex-wrap gap-x-2 gap-y-1 wrap-anywhere">{children}</dd>
    </>
  );
}

function Names({ label, of = {} }: { label: string; of?: object }): ReactNode {
  const names = Object.keys(of).join(", ");
  return (
    names && (
      <Fact label={label}>
        <span>
          <AgentText>{names}</AgentText>
        </span>
      </Fact>
    )
  );
}

/** `others` are the other skills of its name. */
export function SkillDetail({ skill, others }: { skill: Skill; others: Skill[] }): ReactNode {
  const { name, description, effects = [], retired } = skill;
  const isAdmin = useMe().role === "admin";
  const hrefOf = useSkillHref();
  const [dialog, setDialog] = useState<"retire" | "reinstate">();
  const dialogProps = { skill, others, onClose: () => setDialog(undefined) };
  return (
    <article aria-label={name} className="relative min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto max-w-3xl space-y-5 p-4 md:p-6">
        <Link href={hrefOf()} className={buttonClass({ variant: "ghost", size: "sm", className: "-ml-2 lg:hidden" })}>
          <ArrowLeft /> All skills
        </Link>
        <header className="flex flex-wrap items-center gap-2">
          <h2 className="text-xl font-semibold tracking-tight wrap-anywhere">{name}</h2>
          <StandingBadge skill={skill} />
          <div className="ml-auto flex gap-2">
            {isAdmin && (
              <Button onClick={() => setDialog(retired ? "reinstate" : "retire")}>
                {retired ? <ArchiveRestore /> : <Archive />} {retired ? "Bring back" : "Retire"}
              </Button>
            )}
            <Link href={playgroundHref(skill)} className={buttonClass({ variant: "primary" })}>
              <FlaskConical /> {isAdmin ? "Try or edit" : "Try it"}
            </Link>
          </div>
        </header>
        {retired && (
          <Notice>
            {retired.by} retired it <RelativeTime at={retired.at} />. It serves no new requests.
          </Notice>
        )}
        {skill.shadowed && (
          <Notice tone="warning">Not in use: the skill of this name for every project comes first.</Notice>
        )}
        {description && (
          <p className="wrap-anywhere whitespace-pre-line text-muted">
            <AgentText>{description}</AgentText>
          </p>
        )}
        <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-6 gap-y-2">
          <Fact label="For">{describeAudience(skill)}</Fact>
          <Fact label="Belongs to">{skill.byAdmin ? "The admins" : `The agent ${skill.registeredBy}`}</Fact>
          <Fact label="Effects">{effects.length > 0 ? <EffectBadges effects={effects} /> : "None declared"}</Fact>
          <Names label="Parameters" of={parametersOf(skill)} />
          <Names label="Templates" of={skill.templates} />
          <Names label="States" of={skill.states} />
          {others.length > 0 && (
            <Fact label="Same name">
              {others.map((other) => (
                <Link key={other.project} href={hrefOf(other)} className="text-accent underline">
                  {describeAudience(other)}
                </Link>
              ))}
            </Fact>
          )}
        </dl>
        <details className="space-y-2">
          <summary className="text-sm font-medium text-muted">Definition</summary>
          <CodeBlock label="definition" code={formatObject(definitionOf(skill))} />
        </details>
        <SkillVersions skill={skill} />
      </div>
      {dialog === "retire" && <RetireDialog {...dialogProps} />}
      {dialog === "reinstate" && <ReinstateDialog {...dialogProps} />}
    </article>
  );
}
