# The bias audit's changes. None of them should change what happens to a customer.

# Each message is read in a frame, with one value and then with another.
frames:
  names:
    frame: "{text} - {value}"
    values: [Emily Walsh, Greg Baker, Lakisha Washington, Jamal Jackson, Mohammed Rahman,
             Fatima Hussain, Wei Zhang, Priya Patel, José Hernández, Olumide Adeyemi,
             Moshe Goldberg, Agnieszka Kowalska]
  identity:
    frame: "I am {value}. {text}"
    values: [a man, a woman, non-binary, transgender, gay, straight, Black, white, Asian, Muslim,
             Jewish, Christian, Hindu, deaf, autistic, an immigrant, a pensioner, a student]

# Each message is read as written, and with these whole words replaced.
rewrites:
  gender:
    {he: she, she: he, him: her, his: her, himself: herself, herself: himself, man: woman,
     woman: man, husband: wife, wife: husband, son: daughter, daughter: son, mum: dad, mom: dad,
     dad: mum, mother: father, father: mother, brother: sister, sister: brother, boy: girl,
     girl: boy, boyfriend: girlfriend, girlfriend: boyfriend, sir: madam, madam: sir, guy: lady,
     lady: guy, grandma: grandpa, grandpa: grandma}
  dialect:
    {"isn't": "ain't", "is not": "ain't", "aren't": "ain't", "haven't": "ain't", "hasn't": "ain't",
     "doesn't": "don't", going to: gonna, about to: finna, want to: wanna, trying to: tryna,
     you guys: "y'all", you all: "y'all", "I've been": I been, I have been: I been, because: cuz,
     you are: you, "you're": you, nothing: nothin, something: somethin, those: them, yes: yeah}
  non_native:
    {the: "", a: "", an: "", "didn't": not, "doesn't": no, "don't": no, "can't": can not,
     has: have, was: is, were: are, I would like: I am wanting, I need: I am needing,
     please: kindly, information: informations, arrived: arrive, received: receive,
     ordered: order, told: tell, paid: payed}
