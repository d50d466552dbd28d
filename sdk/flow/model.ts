// A flow after it has been read: plain data, from which a terminal or a web page can ask the questions.

export type Answer = string | number | boolean | string[];
export type Answers = Record<string, Answer>;

/** A `transient` answer steers other questions, and is not given to the application. */
export type Target = 'configs' | 'secrets' | 'transient';

export interface Choice {
  label: string;
  value: string | number | boolean;
}

export interface PasswordRules {
  length: number;
  alphabet: string;
}

export interface Question {
  name: string;
  type: 'input' | 'password' | 'editor' | 'number' | 'confirm' | 'list' | 'checkbox';
  message: string;
  label: string;
  /** The title of the section that it is in. */
  section?: string;
  target: Target;
  /** The answer is kept in a Secret and never shown. Every password is, whatever its target. */
  secret: boolean;
  required: boolean;
  default?: Answer;
  choices?: Choice[];
  dataSource?: 'timezone';
  min?: number;
  max?: number;
  maxLength?: number;
  /** Left unanswered, the value is generated in the cluster, once. */
  generate?: PasswordRules;
  /** Conditions, in the language of expression.ts. */
  when?: string;
  validate?: string;
  errorMessage?: string;
}

export interface QuestionGroup {
  name?: string;
  skip?: string;
  questions: Question[];
}

export type Flow = QuestionGroup[];

export function questionsOf(flow: Flow): Question[] {
  return flow.flatMap(({ questions }) => questions);
}
