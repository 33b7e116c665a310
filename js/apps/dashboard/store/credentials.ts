// Keys, sign-in links and sessions. Each is 192 random bits, so a plain hash is enough to store.
import { createHash, randomBytes } from "node:crypto";
import { Refusal } from "../refusal.js";
import type { Database } from "./database.js";
import type { Project } from "./projects.js";

const DAY_MS = 86_400_000;
export const LIFETIME_MS = { link: DAY_MS, session: 30 * DAY_MS };

export interface KeyRow {
  id: number;
  project: string;
  ending: string;
  createdAt: string;
  revokedAt: string | null;
}

export const hash = (text: string): string => createHash("sha256").update(text).digest("hex");
const secret = (): string => randomBytes(24).toString("hex");

export function createKey(db: Database, slug: string): string {
  const key = `adj_${secret()}`;
  db.transaction(() => {
    db.run`INSERT INTO projects (slug) VALUES (${slug}) ON CONFLICT DO NOTHING`;
    db.run`INSERT INTO keys (project, hash, ending, created_at)
      SELECT id, ${hash(key)}, ${key.slice(-4)}, ${new Date().toISOString()}
      FROM projects WHERE slug = ${slug}`;
  });
  return key;
}

export function listKeys(db: Database): KeyRow[] {
  return db.all`SELECT keys.id, slug AS project, ending, created_at AS createdAt,
      revoked_at AS revokedAt
    FROM keys JOIN projects ON projects.id = project ORDER BY slug, keys.id`;
}

/** Gives the key's number, if there is such a key. */
export function revokeKey(db: Database, numberOrKey: string): number | undefined {
  return db.get<{ id: number }>`UPDATE keys
    SET revoked_at = coalesce(revoked_at, ${new Date().toISOString()})
    WHERE CAST(id AS TEXT) = ${numberOrKey} OR hash = ${hash(numberOrKey)} RETURNING id`?.id;
}

export function projectOfKey(db: Database, key: string): Project | undefined {
  return db.get`SELECT projects.* FROM keys JOIN projects ON projects.id = project
    WHERE hash = ${hash(key)} AND revoked_at IS NULL`;
}

/** The key's project, which must be `slug` if that is given. */
export function authorize(db: Database, key: string, slug?: string): Project {
  const project = projectOfKey(db, key);
  if (!project) {
    const message =
      "The API key is missing, unknown or revoked. `npx adjudge keys create` makes one.";
    throw new Refusal(401, "UNAUTHORIZED", message);
  }
  if (slug === undefined || slug === project.slug) return project;
  // The same answer whether or not the other project exists.
  const message = `This key is for the project "${project.slug}" only. Set projectSlug, or project_slug in a saved file, to that.`;
  throw new Refusal(404, "PROJECT_NOT_FOUND", message);
}

function issue(db: Database, purpose: "link" | "session"): string {
  const token = secret();
  db.run`DELETE FROM tokens WHERE expires_at <= ${Date.now()}`;
  db.run`INSERT INTO tokens VALUES (${hash(token)}, ${purpose}, ${Date.now() + LIFETIME_MS[purpose]})`;
  return token;
}

export const createLink = (db: Database, address: string): string =>
  `${address}/sign-in?token=${issue(db, "link")}`;

/** Trades a link's token for a session's. */
export function signIn(db: Database, token: string): string | undefined {
  return db.transaction(() => {
    const used = db.run`DELETE FROM tokens
      WHERE hash = ${hash(token)} AND purpose = 'link' AND expires_at > ${Date.now()}`;
    return used ? issue(db, "session") : undefined;
  });
}

export const isSession = (db: Database, token: string): boolean =>
  !!db.get`SELECT 1 FROM tokens
    WHERE hash = ${hash(token)} AND purpose = 'session' AND expires_at > ${Date.now()}`;

export const hasSessions = (db: Database): boolean =>
  !!db.get`SELECT 1 FROM tokens WHERE purpose = 'session' AND expires_at > ${Date.now()}`;

export function signOut(db: Database, token: string): void {
  db.run`DELETE FROM tokens WHERE hash = ${hash(token)}`;
}

export function signOutEveryone(db: Database): void {
  db.run`DELETE FROM tokens`;
}

/** Kept so that a link made from the command line leads to the server. */
export function rememberAddress(db: Database, address: string): void {
  db.run`REPLACE INTO settings VALUES ('address', ${address})`;
}

export const lastAddress = (db: Database): string | undefined =>
  db.get<{ value: string }>`SELECT value FROM settings WHERE name = 'address'`?.value;
