// Runs node's oidc-provider on loopback, and prints its address. Any password signs in.
// usage: node provider.mjs FOLDER_WITH_NODE_MODULES
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const found = createRequire(`${process.argv[2]}/`).resolve("oidc-provider");
const { default: Provider } = await import(pathToFileURL(found));
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
console.log(issuer);

// The service needs the issuer to start, so its redirect address comes afterwards, on standard input.
const [redirect] = await once(createInterface({ input: process.stdin }), "line");
const client = { client_secret: "secret", redirect_uris: [redirect] };
const provider = new Provider(issuer, {
  clients: [{ ...client, client_id: "console" }, { ...client, client_id: "narrow", scope: "openid profile email" }],
  // As at Okta, groups come only to those who ask for the scope.
  claims: { openid: ["sub"], profile: ["name"], email: ["email"], groups: ["groups"] },
  conformIdTokenClaims: false,
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email: `${sub}@example.com`, groups: ["sre-leads"] }) }),
  // As at Keycloak, realm roles are only in the access token, whose audience is not the client.
  extraTokenClaims: () => ({ realm_access: { roles: ["sre-leads"] } }),
  features: {
    resourceIndicators: {
      defaultResource: () => "urn:account",
      useGrantedResource: () => true,
      getResourceServerInfo: () => ({ scope: "profile", audience: "account", accessTokenFormat: "jwt" }),
    },
  },
});
// Its pages would fetch a font from the internet.
provider.use((context, next) => (context.set("Content-Security-Policy", "style-src 'unsafe-inline'"), next()));
server.on("request", provider.callback());
console.log("ready");
