import { fetchingLine } from "@/lib/contract/client-file";
import { CODING_AGENTS } from "@/lib/contract/coding-agents";
import { curlCommand } from "./curl-command";

interface Access {
  url: string;
  key: string;
}

/** How to connect one kind of client. */
interface Recipe {
  id: string;
  label: string;
  group: "Coding agents" | "Your own code" | "MCP";
  steps(access: Access): { text: string; code: string }[];
}

function settings({ url, key }: Access): { text: string; code: string } {
  return { text: "Give the agent its address and key.", code: `export SAYSO_URL=${url}\nexport SAYSO_KEY=${key}` };
}

function install({ url }: Access): { text: string; code: string } {
  return { text: "Get the sayso command, if you lack it. It needs only Node.", code: fetchingLine(url, "install") };
}

function framework(id: string, label: string, usage: string): Recipe {
  const imports = `import { Sayso } from "sayso/sdk";\nimport { guardTools } from "sayso/${id}";`;
  return {
    id,
    label,
    group: "Your own code",
    steps: (access) => [
      settings(access),
      { text: "Wrap the tools that you hand to the model.", code: `${imports}\n\n${usage}` },
    ],
  };
}

function mcpServers(servers: object): string {
  return JSON.stringify({ mcpServers: servers }, null, 2);
}

export const RECIPES: Recipe[] = [
  ...Object.entries(CODING_AGENTS).map(([id, label]): Recipe => ({
    id,
    label,
    group: "Coding agents",
    steps: ({ url, key }) => [
      {
        text: `Run this where ${label} runs, then restart it. It needs only Node, adds a hook, and checks it with a real call.`,
        code: `SAYSO_KEY=${key} ${fetchingLine(url, `connect ${id}`)}`,
      },
      { text: "Or, in PowerShell:", code: `$env:SAYSO_KEY='${key}'; ${fetchingLine(url, `connect ${id}`)}` },
    ],
  })),
  {
    id: "shell",
    label: "Shell script",
    group: "Your own code",
    steps: (access) => [
      install(access),
      settings(access),
      {
        text: "Ask a question, or run a command only once it is approved.",
        code: `sayso ask "Deploy checkout?" --effect production && ./deploy.sh\nsayso run -- terraform apply`,
      },
    ],
  },
  {
    id: "sdk",
    label: "TypeScript",
    group: "Your own code",
    steps: (access) => [
      settings(access),
      {
        text: "Ask before you act.",
        code: `import { Sayso } from "sayso/sdk";\n\nconst sayso = new Sayso();\nif (await sayso.confirm("Deploy checkout?")) await deploy();`,
      },
    ],
  },
  framework(
    "ai",
    "Vercel AI SDK",
    "await generateText({ model, prompt, tools: guardTools(new Sayso(), { refund }) });",
  ),
  framework(
    "langchain",
    "LangChain",
    "const agent = createAgent({ model, tools: guardTools(new Sayso(), [refund]) });",
  ),
  framework(
    "openai-agents",
    "OpenAI Agents",
    `const agent = new Agent({ name: "Support", tools: guardTools(new Sayso(), [refund]) });`,
  ),
  {
    id: "python",
    label: "Python",
    group: "Your own code",
    steps: (access) => [
      { text: "Install the client from a clone of Sayso.", code: "pip install ./python" },
      settings(access),
      {
        text: "Ask before you act.",
        code: `from sayso import Sayso\n\nif Sayso().confirm("Deploy checkout?"):\n    deploy()`,
      },
    ],
  },
  {
    id: "http",
    label: "HTTP",
    group: "Your own code",
    steps: ({ url, key }) => [
      {
        text: "Post what the agent is about to do. Go ahead only if the reply's status is approved.",
        code: curlCommand(url, key),
      },
    ],
  },
  {
    id: "mcp",
    label: "Tools to ask with",
    group: "MCP",
    steps: ({ url, key }) => [
      {
        text: "Add this to the MCP client's own settings, not to a file that you commit.",
        code: mcpServers({
          sayso: { type: "http", url: `${url}/api/mcp`, headers: { Authorization: `Bearer ${key}` } },
        }),
      },
    ],
  },
  {
    id: "mcp-proxy",
    label: "Gate an MCP server",
    group: "MCP",
    steps: ({ url, key }) => [
      install({ url, key }),
      {
        text: "Put the proxy in front of the server's command, in settings that you do not commit.",
        code: mcpServers({
          files: {
            command: "sayso",
            args: ["mcp-proxy", "--", "npx", "@modelcontextprotocol/server-filesystem", "."],
            env: { SAYSO_URL: url, SAYSO_KEY: key },
          },
        }),
      },
    ],
  },
];

/** The recipe that an agent's name begins with, as whole words. The longer id wins, as `mcp-proxy` does over `mcp`. */
export function recipeIdFor(agentName: string): string {
  const words = `${agentName.toLowerCase().replace(/[^a-z]+/g, "-")}-`;
  return RECIPES.findLast(({ id }) => words.startsWith(`${id}-`))?.id ?? "shell";
}
