import * as z from 'zod';

export const SECRET_NAME_RULE = 'the name of a variable, such as DATABASE_URL, or of a store, such as ssh';

/** The name of a credential store or a variable, in which `*` matches any text. */
export const SecretName = z.string().regex(/^[\w*][\w*.-]*$/);

/** The names of the owner's credentials on the machine that runs the commands. It never holds a value. */
export const Withheld = z.object({
  /** Stores such as `ssh` and `aws`. Only a sandbox can hide their files. */
  stores: z.array(z.string()),
  variables: z.array(z.string()),
  /** The stores and variables that only commands which install packages get. */
  forInstalls: z.array(z.string()),
  /** Those that all commands get: what the owner has passed on, and logins to servers on this machine. */
  allowed: z.array(z.string()),
});
export type Withheld = z.infer<typeof Withheld>;

/** Which of the owner's credentials a command gets. */
export interface SecretAccess {
  /** The `SecretName`s that the owner has passed on. */
  allowed: string[];
  /** The project's install command, which gets the credentials of package registries. */
  install?: string;
}
